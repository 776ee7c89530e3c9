// The few steps of a trace that show a violation.
#pragma once

#include "fuzz/check/verdict.h"

#include <jansson.h>

// The `interleaving` of a finding, as fuzz/findings/store.h describes it.
json_t *excerpt_interleaving(const trial_evidence *evidence, uint32_t record_count,
                             const violation *found);
