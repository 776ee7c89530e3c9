// A finding's interleaving in Chrome's trace format, which ui.perfetto.dev opens.
#pragma once

#include <jansson.h>

json_t *perfetto_trace(const json_t *finding);
