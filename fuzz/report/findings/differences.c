#include "fuzz/report/findings/differences.h"

#include "fuzz/report/findings/values.h"

// The builds run the same plans, but not to the same timing, so a rare answer says nothing.
static bool departs(const json_t *results, const json_t *fixed) {
    enum {
        LEAST_FIXED = 20,
        LEAST_OTHERS = 10,
        OTHERS_ONE_IN = 10,
    };
    const char *usual = json_object_iter_key(json_object_iter((json_t *)fixed));
    if (json_object_size(fixed) != 1 || field_number(fixed, usual) < LEAST_FIXED) {
        return false;
    }
    double all = 0;
    FOR_FIELDS(result, trials, results) {
        all += json_number_value(trials);
    }
    double others = all - field_number(results, usual);
    return others >= LEAST_OTHERS && others * OTHERS_ONE_IN >= all;
}

json_t *differences_between(const json_t *changed, const json_t *baseline) {
    json_t *list = json_array();
    g_autoptr(GPtrArray) calls = value_sorted_keys(changed);
    for (guint i = 0; i < calls->len; i++) {
        const char *call = calls->pdata[i];
        json_t *now = json_object_get(changed, call);
        json_t *before = json_object_get(baseline, call);
        if (departs(now, before) || departs(before, now)) {
            json_array_append_new(
                list, json_pack("{s:s, s:O, s:O}", "call", call, "new", now, "baseline", before));
        }
    }
    return list;
}
