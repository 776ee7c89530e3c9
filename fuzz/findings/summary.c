// What summary.json holds.
#include "fuzz/findings/folder.h"
#include "fuzz/findings/values.h"

#include <string.h>

static int urgency(const json_t *finding) {
    return 2 * !field_has_text(finding, "known") +
           g_str_equal(field_text(finding, "level"), "spec");
}

static int compare_findings(const void *left_item, const void *right_item,
                            G_GNUC_UNUSED void *context) {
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

// Returns the number of functions reached, added up over the JDKs.
static json_int_t count_functions(json_t *summary, const json_t *coverage) {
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
        json_object_set(jdks, versions->pdata[i], jdk);
        total += reached;
    }
    json_object_set_new(summary, "jdks", jdks);
    return total;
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
    json_int_t functions = count_functions(summary, self->coverage);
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
