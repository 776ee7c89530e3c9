#include "fuzz/report/conclusion.h"

#include "fuzz/findings/change.h"
#include "fuzz/findings/values.h"
#include "fuzz/report/wording.h"

char *conclusion_effort(const json_t *summary) {
    g_autofree char *targets = value_join(json_object_get(summary, "targets"), ", ");
    GString *text = g_string_new(*targets == '\0' ? field_text(summary, "target") : targets);
    const char *separator = " on JDK ";
    FOR_FIELDS(version, jdk, json_object_get(summary, "jdks")) {
        g_string_append_printf(text, "%s%s", separator, version);
        separator = ", ";
    }
    g_string_append_printf(text, "%s%s in %s", text->len == 0 ? "" : ": ",
                           wording_counted(field_integer(summary, "trials"), "trial").text,
                           wording_seconds(field_number(summary, "elapsed_s")).text);
    if (field_integer(summary, "inconclusive") > 0) {
        g_string_append_printf(text, ", %s inconclusive",
                               wording_count(field_integer(summary, "inconclusive")).text);
    }
    if (field_integer(summary, "jvms") > 0) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary, "jvms"), "JVM").text);
    }
    if (field_integer(summary, "runs") > 1) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary, "runs"), "run").text);
    }
    return g_string_free(text, false);
}

size_t conclusion_failures(const json_t *summary) {
    size_t count = 0;
    FOR_ITEMS(finding, json_object_get(summary, "findings")) {
        count += wording_fails(finding);
    }
    return count;
}

static json_t *never_judged(const json_t *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, row, json_object_get(summary, "invariants")) {
        if (field_number(row, "judged") == 0 && field_number(row, "violated") == 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static json_t *never_called(const json_t *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, calls, json_object_get(summary, "operations")) {
        if (json_number_value(calls) == 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static void add_gap(json_t *gaps, const char *label, json_t *list) {
    if (json_array_size(list) > 0) {
        json_object_set(gaps, label, list);
    }
}

json_t *conclusion_gaps(const json_t *summary) {
    json_t *gaps = json_object();
    json_auto_t *unjudged = never_judged(summary);
    json_auto_t *uncalled = never_called(summary);
    add_gap(gaps, "Never judged", unjudged);
    add_gap(gaps, "Never called", uncalled);
    FOR_FIELDS(version, jdk, json_object_get(summary, "jdks")) {
        g_autofree char *label = g_strdup_printf("Skipped on %s", version);
        add_gap(gaps, label, json_object_get(jdk, "skipped"));
    }
    return gaps;
}

bool conclusion_judged_anything(const json_t *summary) {
    json_auto_t *never = never_judged(summary);
    return json_array_size(never) < json_object_size(json_object_get(summary, "invariants"));
}

bool conclusion_is_proved(const json_t *summary) {
    return conclusion_judged_anything(summary) &&
           json_array_size(json_object_get(summary, "unproved")) == 0;
}

static char *verdict_of_comparison(const json_t *summary) {
    static const change_kind order[] = {CHANGE_REGRESSED, CHANGE_UNDECIDED, CHANGE_IMPROVED,
                                        CHANGE_SAME};
    int64_t counts[CHANGE_REGRESSED + 1] = {0};
    int64_t fresh = 0;
    FOR_ITEMS(finding, json_object_get(summary, "findings")) {
        bool is_new = wording_fails(finding) && change_of(finding) != CHANGE_REGRESSED;
        fresh += is_new;
        counts[change_of(finding)] += !is_new;
    }
    GString *text = g_string_new(counts[CHANGE_REGRESSED] > 0                 ? NULL
                                 : fresh > 0 || conclusion_is_proved(summary) ? "Nothing regressed"
                                                                              : "No verdict");
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        if (counts[order[i]] > 0) {
            g_string_append_printf(text, "%s%s %s", text->len == 0 ? "" : ", ",
                                   wording_count(counts[order[i]]).text, change_name(order[i]));
        }
    }
    if (fresh > 0) {
        g_string_append_printf(text, "; %s in runs with no baseline",
                               wording_counted(fresh, "new finding").text);
    }
    return g_string_free(text, false);
}

char *conclusion_verdict(const json_t *summary) {
    if (json_array_size(json_object_get(summary, "compared")) > 0) {
        return verdict_of_comparison(summary);
    }
    int64_t fresh = (int64_t)conclusion_failures(summary);
    int64_t known = (int64_t)json_array_size(json_object_get(summary, "findings")) - fresh;
    if (fresh > 0) {
        return g_strdup_printf("%s, %s known", wording_counted(fresh, "new finding").text,
                               wording_count(known).text);
    }
    bool is_unproved = json_array_size(json_object_get(summary, "unproved")) > 0;
    if (known > 0) {
        return g_strdup_printf("%s, %s", is_unproved ? "No verdict" : "Nothing new",
                               wording_counted(known, "known finding").text);
    }
    return g_strdup(!conclusion_judged_anything(summary)
                        ? "Nothing was judged, so nothing is proved"
                    : is_unproved ? "No verdict"
                                  : "No findings");
}

char *conclusion_dates(const json_t *summary) {
    json_auto_t *minutes = json_object();
    FOR_ITEMS(date, json_object_get(summary, "dates")) {
        field_ensure_object(minutes, wording_date(value_text(date)).text);
    }
    g_autoptr(GPtrArray) sorted = value_sorted_keys(minutes);
    g_autofree char *seed = g_strconcat("--seed ", field_text(summary, "seed"), NULL);
    if (sorted->len == 1 && field_integer(summary, "runs") == 1 &&
        field_has_text(summary, "seed")) {
        g_ptr_array_add(sorted, seed);
    }
    g_ptr_array_add(sorted, NULL);
    return g_strjoinv(", ", (char **)sorted->pdata);
}

json_t *conclusion_bugs_by_state(const json_t *build) {
    json_t *states =
        json_pack("{s:[], s:[], s:[], s:[]}", "still there", "fixed here", "not seen", "not tried");
    const json_t *bugs = json_object_get(build, "bugs");
    g_autoptr(GPtrArray) ids = value_sorted_keys(bugs);
    for (guint i = 0; i < ids->len; i++) {
        json_array_append_new(json_object_get(states, field_text(bugs, ids->pdata[i])),
                              json_string(ids->pdata[i]));
    }
    return states;
}
