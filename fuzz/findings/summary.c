// What summary.json holds.
#include "fuzz/findings/builds.h"
#include "fuzz/findings/change.h"
#include "fuzz/findings/differences.h"
#include "fuzz/findings/folder.h"
#include "fuzz/findings/values.h"

#include <string.h>

static int urgency(const json_t *finding) {
    static const int by_change[] = {
        [CHANGE_REGRESSED] = 3, [CHANGE_UNDECIDED] = 2, [CHANGE_IMPROVED] = 1};
    return 16 * json_is_true(json_object_get(finding, "fails")) +
           4 * by_change[change_of(finding)] + 2 * !field_has_text(finding, "known") +
           g_str_equal(field_text(finding, "level"), "spec");
}

static int compare_findings(const void *left_item, const void *right_item, void *) {
    const json_t *left = *(json_t *const *)left_item;
    const json_t *right = *(json_t *const *)right_item;
    return urgency(left) != urgency(right)
               ? urgency(right) - urgency(left)
               : strcmp(field_text(left, "signature"), field_text(right, "signature"));
}

json_t *folder_findings(const output_folder *self, const json_t *sum) {
    json_t *list = json_array();
    GHashTableIter findings;
    g_hash_table_iter_init(&findings, self->findings);
    for (void *value = NULL; g_hash_table_iter_next(&findings, NULL, &value);) {
        const stored_finding *finding = value;
        if (json_array_size(finding->examples) > 0) {
            json_array_append_new(
                list, finding_describe(finding, folder_sightings(sum, finding->signature)));
        }
    }
    value_sort(list, compare_findings, NULL);
    return list;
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
static json_int_t describe_builds(json_t *summary, const json_t *coverage) {
    const json_t *unsorted = json_object_get(summary, "jdks");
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
    json_object_set_new(summary, "jdks", jdks);
    return total;
}

static void describe_comparisons(json_t *summary) {
    const json_t *builds = json_object_get(summary, "jdks");
    FOR_ITEMS(pair, json_object_get(summary, "compared")) {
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
static void keep_stale(json_t *summary, const json_t *sum) {
    json_auto_t *fired = json_object();
    FOR_FIELDS(signature, jdks, json_object_get(sum, "sightings")) {
        FOR_FIELDS(jdk, sighting, jdks) {
            json_object_update(fired, json_object_get(sighting, "excused"));
        }
    }
    json_t *stale = json_array();
    FOR_ITEMS(bug, json_object_get(summary, "stale")) {
        if (json_object_get(fired, value_text(bug)) == NULL) {
            json_array_append(stale, bug);
        }
    }
    json_object_set_new(summary, "stale", stale);
}

json_t *folder_summary(const output_folder *self, const json_t *sum) {
    json_t *summary =
        json_pack("{s:i, s:n, s:f, s:i, s:i, s:{}, s:[]}", "format", SUMMARY_FORMAT, "target",
                  "elapsed_s", 0.0, "trials", 0, "runs", 0, "invariants", "findings");
    json_object_update_new(summary, json_deep_copy(json_object_get(sum, "totals")));
    json_t *findings = folder_findings(self, sum);
    const char *const details[] = {"interleaving", "clause", "files",
                                   "example",      "found",  "revision"};
    FOR_ITEMS(finding, findings) {
        for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
            json_object_del(finding, details[i]);
        }
    }
    json_object_update_new(summary,
                           json_pack("{s:i, s:o}", "format", SUMMARY_FORMAT, "findings", findings));
    describe_comparisons(summary);
    json_int_t functions = describe_builds(summary, self->coverage);
    keep_stale(summary, sum);
    // Together, several runs may have come further than any one of them.
    if (field_integer(summary, "runs") > 1) {
        json_array_append_new(json_object_get(summary, "history"),
                              json_pack("{s:f, s:I, s:I}", "t_s",
                                        field_number(summary, "elapsed_s"), "functions", functions,
                                        "findings", (json_int_t)json_array_size(findings)));
    }
    return summary;
}
