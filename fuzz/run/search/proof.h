// Whether a run that found nothing new has shown anything by that.
#pragma once

#include "fuzz/run/search/campaign.h"

// The reasons for which it has not, as a list of clauses. Call it once the jobs have ended.
json_t *proof_gaps(const campaign *run);

// The invariants without which this run proves nothing.
wide_set proof_essentials(const campaign_options *options);
