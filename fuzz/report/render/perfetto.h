// A finding's interleaving in Chrome's trace format, which ui.perfetto.dev opens.
#pragma once

#include "fuzz/report/findings/finding.h"

json_t *perfetto_trace(const finding *shown);
