// The functions that evidence points at, and their ranking.
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    EVIDENCE_STACK,
    EVIDENCE_DIVERGENCE,
    EVIDENCE_POSITION,
    EVIDENCE_WINDOW,
    EVIDENCE_PATH,
    EVIDENCE_KINDS,
} evidence_kind;

typedef struct suspects suspects;

suspects *suspects_new(void);
void suspects_free(suspects *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(suspects, suspects_free)

// `strength` is from 0 to 1. Of each kind, a function keeps its strongest evidence.
void suspects_add(suspects *self, const char *function, evidence_kind kind, double strength,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

// [{symbol, score, evidence: [sentence]}], best first.
json_t *suspects_ranked(const suspects *self, unsigned most);
