#include "fuzz/run/search/totals.h"

#include "fuzz/base/duration.h"
#include "fuzz/judge/check/judge.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/run/search/answers.h"
#include "fuzz/run/search/proof.h"

#include <inttypes.h>

void totals_add(campaign *self, jdk_state *where, const verdict *result) {
    self->trials++;
    where->trials++;
    self->inconclusive += result->inconclusive;
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        self->invariants[i].judged += result->counts[i].judged;
        where->judged |= result->counts[i].judged > 0 ? MEMBER(i) : 0;
        self->invariants[i].violated += result->counts[i].violated;
        self->invariants[i].inconclusive += result->counts[i].inconclusive;
    }
    for (unsigned i = 0; i < OP_COUNT; i++) {
        self->calls[i] += result->calls[i];
    }
    for (unsigned kind = 0; kind < 2 && result->calls[OP_STOP] > 0; kind++) {
        for (unsigned situation = 0; situation < STOP_SITUATION_COUNT; situation++) {
            for (unsigned code = 0; code < RESULT_CODES; code++) {
                self->stop_results[kind][situation][code] +=
                    result->stop_results[kind][situation][code];
            }
        }
    }
}

static double elapsed_seconds(const campaign *self) {
    return (double)campaign_elapsed(self) / SECOND;
}

// A run of any length keeps a bounded number of points, by thinning them as it grows.
static void extend_history(campaign *self, progress now) {
    enum {
        MOST_POINTS = 200
    };
    size_t points = json_array_size(self->history);
    if (campaign_elapsed(self) < (int64_t)points * self->history_step && self->jobs_running > 0) {
        return;
    }
    json_array_append_new(self->history,
                          json_pack("{s:f,s:i,s:i}", "t_s", elapsed_seconds(self), "functions",
                                    (int)now.functions, "findings", (int)now.findings));
    if (points == MOST_POINTS) {
        for (size_t i = 1; i <= MOST_POINTS / 2; i++) {
            json_array_remove(self->history, i);
        }
        self->history_step *= 2;
    }
}

progress totals_progress(campaign *self) {
    g_mutex_lock(&self->lock);
    progress now = {.trials = self->trials, .findings = g_hash_table_size(self->signatures)};
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        now.judged += self->invariants[i].judged;
    }
    for (guint i = 0; i < self->options.jdks->len; i++) {
        for (unsigned candidate = 0; candidate < PAUSE_MAX_CANDIDATES; candidate++) {
            now.functions += coverage_has_function(self->jdk_states[i].coverage, candidate);
        }
    }
    extend_history(self, now);
    g_mutex_unlock(&self->lock);
    return now;
}

static json_t *describe_invariants(const campaign *self) {
    json_t *rows = json_object();
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        const invariant_total *total = &self->invariants[i];
        uint64_t beyond = 0;
        for (guint j = 0; j < self->options.jdks->len; j++) {
            beyond += unexcused_count(self->jdk_states[j].unexcused, i);
        }
        bool is_aimed_at = (invariants_in(self->options.target->groups) >> i & 1) &&
                           (invariant_rows[i].needs != NEEDS_COMMAND ||
                            self->options.runner.extras.command != NULL);
        if (is_aimed_at || total->judged > 0) {
            json_object_set_new(
                rows, invariant_rows[i].name,
                json_pack("{s:o*,s:I,s:I,s:I,s:I}", "essential",
                          proof_essentials(&self->options) >> i & 1 ? json_true() : NULL, "judged",
                          (json_int_t)total->judged, "unexcused", (json_int_t)beyond, "violated",
                          (json_int_t)total->violated, "inconclusive",
                          (json_int_t)total->inconclusive));
        }
    }
    return rows;
}

static json_t *describe_operations(const campaign *self) {
    enum {
        MINOR_WEIGHT = 10
    };
    json_t *rows = json_object();
    for (unsigned i = 0; i < OP_COUNT; i++) {
        operation_family family = operation_rows[i].family;
        if (family != FAMILY_TIMING &&
            (self->calls[i] > 0 || self->options.target->family_weights[family] > MINOR_WEIGHT)) {
            json_object_set_new(rows, operation_names[i], json_integer((json_int_t)self->calls[i]));
        }
    }
    return rows;
}

#define AS_TEXT(ID, text) text,

static json_t *describe_stop_results(const campaign *self) {
    static const char *const situations[] = {STOP_SITUATIONS(AS_TEXT)};
    json_t *rows = json_object();
    for (unsigned cell = 0; cell < 2 * STOP_SITUATION_COUNT; cell++) {
        unsigned kind = cell / STOP_SITUATION_COUNT;
        const uint64_t *counts = self->stop_results[kind][cell % STOP_SITUATION_COUNT];
        json_auto_t *row = json_object();
        for (int code = 0; code < RESULT_CODES; code++) {
            if (counts[code] > 0) {
                json_object_set_new(row, result_name(code), json_integer((json_int_t)counts[code]));
            }
        }
        if (json_object_size(row) > 0) {
            g_autofree char *name = g_strdup_printf("%s thread, %s", kind_names[kind],
                                                    situations[cell % STOP_SITUATION_COUNT]);
            json_object_set(rows, name, row);
        }
    }
    return rows;
}

// {bug: {seen|absent|unproved: 1}}, with {} for one that was not tried.
static json_t *describe_bugs(const campaign *run, const jdk_state *where) {
    json_t *states = json_object();
    for (guint i = 0; i < run->options.bugs->len; i++) {
        const char *bug = g_array_index(run->options.bugs, target_bug, i).id;
        const char *outcome = g_hash_table_lookup(where->bugs_tried, bug);
        json_object_set_new(states, bug,
                            outcome == NULL ? json_object() : json_pack("{s:i}", outcome, 1));
    }
    GHashTableIter seen;
    g_hash_table_iter_init(&seen, where->bugs_seen);
    for (gpointer bug = NULL; g_hash_table_iter_next(&seen, &bug, NULL);) {
        json_object_set_new(states, bug, json_pack("{s:i}", "seen", 1));
    }
    return states;
}

static json_t *describe_jdk(const campaign *self, const jdk_state *where) {
    jdk *target = where->jdk;
    json_t *skipped = json_array();
    json_t *functions[2] = {json_array(), json_array()};
    g_mutex_lock(&target->lock);
    for (guint i = 0; i < target->skipped->len; i++) {
        json_array_append_new(skipped, json_string(target->skipped->pdata[i]));
    }
    for (unsigned i = 0; target->symbols != NULL && i < symbols_candidate_count(target->symbols);
         i++) {
        json_array_append_new(functions[coverage_has_function(where->coverage, i)],
                              json_string(symbols_candidate(target->symbols, i)->name));
    }
    g_mutex_unlock(&target->lock);
    json_t *fields = jdk_describe(target);
    json_object_update_new(
        fields, json_pack("{s:I,s:f,s:o,s:o,s:o,s:o,s:o}", "trials", (json_int_t)where->trials,
                          "elapsed_s", (double)where->spent / SECOND, "skipped", skipped,
                          "unreached", functions[0], "reached", functions[1], "bugs",
                          describe_bugs(self, where), "answers", answers_describe(where->answers)));
    return fields;
}

// The bugs that this target should find on these JDKs, and did not.
static json_t *describe_stale(const campaign *self) {
    json_t *stale = json_array();
    for (guint i = 0; i < self->options.bugs->len && self->options.runner.extras.command == NULL;
         i++) {
        const char *id = g_array_index(self->options.bugs, target_bug, i).id;
        bool expected = false;
        bool seen = false;
        for (guint j = 0; j < self->options.jdks->len; j++) {
            expected |=
                known_bug_affects(self->options.known, id, self->jdk_states[j].jdk->version);
            seen |= g_hash_table_contains(self->jdk_states[j].bugs_seen, id);
        }
        if (expected && !seen) {
            json_array_append_new(stale, json_string(id));
        }
    }
    return stale;
}

json_t *totals_describe(campaign *self) {
    g_autofree char *seed = g_strdup_printf("%" PRIu64, self->options.seed);
    g_mutex_lock(&self->lock);
    json_t *jdks = json_object();
    for (guint i = 0; i < self->options.jdks->len; i++) {
        json_auto_t *fields = describe_jdk(self, &self->jdk_states[i]);
        fields_add(field_ensure_object(jdks, jdk_id(self->jdk_states[i].jdk)), fields);
    }
    json_t *totals = json_pack(
        "{s:s,s:s,s:f,s:I,s:I,s:I,s:o,s:o,s:o,s:o,s:o,s:o}", "target", self->options.target->name,
        "seed", seed, "elapsed_s", elapsed_seconds(self), "trials", (json_int_t)self->trials,
        "inconclusive", (json_int_t)self->inconclusive, "jvms", (json_int_t)self->jvms,
        "invariants", describe_invariants(self), "operations", describe_operations(self),
        "stop_results", describe_stop_results(self), "jdks", jdks, "history",
        json_deep_copy(self->history), "stale", describe_stale(self));
    g_mutex_unlock(&self->lock);
    if (self->comparison != NULL) {
        json_object_set_new(totals, "compared",
                            json_pack("[{s:s,s:s}]", "new", jdk_id(self->jdk_states[SIDE_NEW].jdk),
                                      "baseline", jdk_id(self->jdk_states[SIDE_BASELINE].jdk)));
    }
    return totals;
}
