// Tells whether a crash or a hang whose evidence is too poor for a signature is a known bug's. Each
// known bug that its context allows is brought about with its own plan, and the places are
// compared.
#pragma once

#include "fuzz/judge/known/known.h"
#include "fuzz/run/jvm/runner.h"

// What has been learnt on one JDK. Any thread may use it.
typedef struct lookalikes lookalikes;

lookalikes *lookalikes_new(void);
void lookalikes_free(lookalikes *self);

typedef struct {
    const char *bug; // NULL if no known bug can be it
    bool is_certain; // if not, that bug's plan did not bring it about
} attribution;

// For a violation of the runner's last trial.
bool lookalikes_attribute(lookalikes *self, const known_list *known, const runner *source,
                          const violation *found, attribution *result, GError **error);
