#include "fuzz/report/findings/summary.h"

#include "fuzz/report/findings/builds.h"

#include "fuzz/report/findings/differences.h"

#include "fuzz/report/findings/values.h"

#include <string.h>

static int urgency(const finding *found) {
    static const int by_change[] = {
        [CHANGE_REGRESSED] = 3, [CHANGE_UNDECIDED] = 2, [CHANGE_IMPROVED] = 1};
    return 16 * found->fails + 4 * by_change[found->change.kind] + 2 * !finding_is_known(found) +
           found->is_specified;
}

static int compare_findings(const void *left_item, const void *right_item) {
    const finding *left = *(finding *const *)left_item;
    const finding *right = *(finding *const *)right_item;
    return urgency(left) != urgency(right) ? urgency(right) - urgency(left)
                                           : strcmp(left->signature, right->signature);
}

// What the regression pass and the search have shown of each known bug, from {bug: {outcome:
// runs}}.
static void name_bug_states(json_t *bugs) {
    FOR_FIELDS(bug, runs, bugs) {
        json_object_iter_set_new(bugs, bug_at,
                                 json_string(field_integer(runs, "seen") > 0       ? "still there"
                                             : field_integer(runs, "absent") > 0   ? "fixed here"
                                             : field_integer(runs, "unproved") > 0 ? "not seen"
                                                                                   : "not tried"));
    }
}

// Puts the builds in order and under their names. Returns the number of functions reached, added up
// over them.
static json_int_t describe_builds(json_t *totals, const json_t *coverage) {
    const json_t *unsorted = json_object_get(totals, "jdks");
    g_autoptr(GPtrArray) versions = value_sorted_keys(unsorted);
    json_t *jdks = json_object();
    json_int_t total = 0;
    for (unsigned i = 0; i < versions->len; i++) {
        const json_t *functions = json_object_get(coverage, versions->pdata[i]);
        json_int_t reached = 0;
        FOR_FIELDS(name, state, functions) {
            reached += json_is_true(state);
        }
        json_t *jdk = json_object_get(unsorted, versions->pdata[i]);
        json_object_update_new(jdk, json_pack("{s:I, s:I}", "reached", reached, "unreached",
                                              (json_int_t)json_object_size(functions) - reached));
        json_object_set(jdks, builds_name(unsorted, versions->pdata[i]), jdk);
        name_bug_states(json_object_get(jdk, "bugs"));
        const char *const internal[] = {"name", "is_compared", "answers"};
        for (size_t j = 0; j < G_N_ELEMENTS(internal); j++) {
            json_object_del(jdk, internal[j]);
        }
        json_object_set_new(jdk, "id", json_string(versions->pdata[i]));
        total += reached;
    }
    json_object_set_new(totals, "jdks", jdks);
    return total;
}

static void describe_comparisons(json_t *totals) {
    const json_t *builds = json_object_get(totals, "jdks");
    FOR_ITEMS(pair, json_object_get(totals, "compared")) {
        const char *changed = field_text(pair, "new");
        const char *baseline = field_text(pair, "baseline");
        json_object_update_new(
            pair, json_pack("{s:s, s:s, s:o}", "new", builds_name(builds, changed), "baseline",
                            builds_name(builds, baseline), "differences",
                            differences_between(
                                json_object_get(json_object_get(builds, changed), "answers"),
                                json_object_get(json_object_get(builds, baseline), "answers"))));
    }
}

// A bug that one run missed is not stale if another saw it.
static void keep_stale(json_t *totals, const json_t *sum) {
    json_auto_t *fired = json_object();
    FOR_FIELDS(signature, jdks, json_object_get(sum, "sightings")) {
        FOR_FIELDS(jdk, sighting, jdks) {
            json_object_update(fired, json_object_get(sighting, "excused"));
        }
    }
    json_t *stale = json_array();
    FOR_ITEMS(bug, json_object_get(totals, "stale")) {
        if (json_object_get(fired, value_text(bug)) == NULL) {
            json_array_append(stale, bug);
        }
    }
    json_object_set_new(totals, "stale", stale);
}

run_summary *summary_new(void) {
    run_summary *self = g_new(run_summary, 1);
    self->totals = json_pack("{s:i, s:n, s:f, s:i, s:i, s:{}}", "format", SUMMARY_FORMAT, "target",
                             "elapsed_s", 0.0, "trials", 0, "runs", 0, "invariants");
    self->findings = finding_list_new();
    return self;
}

void summary_free(run_summary *self) {
    json_decref(self->totals);
    g_ptr_array_unref(self->findings);
    g_free(self);
}

void summary_complete(run_summary *self, const json_t *sum, const json_t *coverage) {
    json_t *totals = self->totals;
    json_object_update_new(totals, json_deep_copy(json_object_get(sum, "totals")));
    json_object_set_new(totals, "format", json_integer(SUMMARY_FORMAT));
    g_ptr_array_sort(self->findings, compare_findings);
    describe_comparisons(totals);
    json_int_t functions = describe_builds(totals, coverage);
    keep_stale(totals, sum);
    // Together, several runs may have come further than any one of them.
    if (field_integer(totals, "runs") > 1) {
        json_array_append_new(json_object_get(totals, "history"),
                              json_pack("{s:f, s:I, s:I}", "t_s", field_number(totals, "elapsed_s"),
                                        "functions", functions, "findings",
                                        (json_int_t)self->findings->len));
    }
}

json_t *summary_to_json(const run_summary *self) {
    const char *const details[] = {"interleaving", "clause", "files",
                                   "example",      "found",  "revision"};
    json_t *findings = json_array();
    FOR_EACH(const finding, each, self->findings) {
        json_t *brief = finding_to_json(each);
        for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
            json_object_del(brief, details[i]);
        }
        json_array_append_new(findings, brief);
    }
    json_t *value = json_copy(self->totals);
    json_object_set_new(value, "findings", findings);
    return value;
}
