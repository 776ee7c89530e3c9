#include "fuzz/diagnose/explain/suspects.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/run/symbols/policy.h"

#include <math.h>

typedef struct {
    double strengths[EVIDENCE_KINDS];
    char *sentences[EVIDENCE_KINDS];
} suspect;

struct suspects {
    GHashTable *by_function;
};

static void free_suspect(void *data) {
    suspect *self = data;
    for (unsigned i = 0; i < EVIDENCE_KINDS; i++) {
        g_free(self->sentences[i]);
    }
    g_free(self);
}

suspects *suspects_new(void) {
    suspects *self = g_new(suspects, 1);
    self->by_function = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_suspect);
    return self;
}

void suspects_free(suspects *self) {
    g_hash_table_unref(self->by_function);
    g_free(self);
}

void suspects_add(suspects *self, const char *function, evidence_kind kind, double strength,
                  const char *format, ...) {
    const double least_strength = 0.1;
    if (strength < least_strength) {
        return;
    }
    suspect *found = g_hash_table_lookup(self->by_function, function);
    if (found == NULL) {
        found = g_new0(suspect, 1);
        g_hash_table_insert(self->by_function, g_strdup(function), found);
    }
    if (strength > found->strengths[kind]) {
        va_list arguments;
        va_start(arguments, format);
        found->strengths[kind] = strength;
        g_free(found->sentences[kind]);
        found->sentences[kind] = g_strdup_vprintf(format, arguments);
        va_end(arguments);
    }
}

// The strongest evidence decides, and the rest breaks ties.
static json_t *describe(const char *function, const suspect *found) {
    const double weight_of_rest = 0.2;
    double strongest = 0;
    double sum = 0;
    json_t *evidence = json_array();
    for (unsigned i = 0; i < EVIDENCE_KINDS; i++) {
        strongest = fmax(strongest, found->strengths[i]);
        sum += found->strengths[i];
        json_array_append_new(evidence, json_string(found->sentences[i]));
    }
    double score = (strongest + (weight_of_rest * (sum - strongest))) * policy_interest(function);
    return json_pack("{s:s,s:f,s:o}", "symbol", function, "score", round(1e3 * score) / 1e3,
                     "evidence", evidence);
}

static int by_score(const void *left, const void *right, void *) {
    const json_t *first = *(json_t *const *)left;
    const json_t *second = *(json_t *const *)right;
    double lead = field_number(first, "score") - field_number(second, "score");
    return lead != 0 ? (lead < 0) - (lead > 0)
                     : strcmp(field_text(first, "symbol"), field_text(second, "symbol"));
}

json_t *suspects_ranked(const suspects *self, unsigned most) {
    json_t *ranked = json_array();
    GHashTableIter each;
    void *function = NULL;
    void *found = NULL;
    for (g_hash_table_iter_init(&each, self->by_function);
         g_hash_table_iter_next(&each, &function, &found);) {
        json_array_append_new(ranked, describe(function, found));
    }
    value_sort(ranked, by_score, NULL);
    while (json_array_size(ranked) > most) {
        json_array_remove(ranked, json_array_size(ranked) - 1);
    }
    return ranked;
}
