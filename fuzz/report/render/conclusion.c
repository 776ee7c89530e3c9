#include "fuzz/report/render/conclusion.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/wording.h"

char *conclusion_effort(const run_summary *summary) {
    g_autofree char *targets = value_join(json_object_get(summary->totals, "targets"), ", ");
    GString *text =
        g_string_new(*targets == '\0' ? field_text(summary->totals, "target") : targets);
    const char *separator = " on JDK ";
    FOR_FIELDS(version, jdk, json_object_get(summary->totals, "jdks")) {
        g_string_append_printf(text, "%s%s", separator, version);
        separator = ", ";
    }
    g_string_append_printf(text, "%s%s in %s", text->len == 0 ? "" : ": ",
                           wording_counted(field_integer(summary->totals, "trials"), "trial").text,
                           wording_seconds(field_number(summary->totals, "elapsed_s")).text);
    if (field_integer(summary->totals, "inconclusive") > 0) {
        g_string_append_printf(text, ", %s inconclusive",
                               wording_count(field_integer(summary->totals, "inconclusive")).text);
    }
    if (field_integer(summary->totals, "jvms") > 0) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary->totals, "jvms"), "JVM").text);
    }
    if (field_integer(summary->totals, "runs") > 1) {
        g_string_append_printf(text, ", %s",
                               wording_counted(field_integer(summary->totals, "runs"), "run").text);
    }
    return g_string_free(text, false);
}

size_t conclusion_failures(const run_summary *summary) {
    size_t count = 0;
    FOR_EACH(const finding, shown, summary->findings) {
        count += finding_fails(shown);
    }
    return count;
}

static json_t *never_judged(const run_summary *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, row, json_object_get(summary->totals, "invariants")) {
        if (field_number(row, "judged") == 0 && field_number(row, "violated") == 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    return names;
}

static json_t *never_called(const run_summary *summary) {
    json_t *names = json_array();
    FOR_FIELDS(name, calls, json_object_get(summary->totals, "operations")) {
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

json_t *conclusion_gaps(const run_summary *summary) {
    json_t *gaps = json_object();
    json_auto_t *unjudged = never_judged(summary);
    json_auto_t *uncalled = never_called(summary);
    add_gap(gaps, "Never judged", unjudged);
    add_gap(gaps, "Never called", uncalled);
    FOR_FIELDS(version, jdk, json_object_get(summary->totals, "jdks")) {
        g_autofree char *label = g_strdup_printf("Skipped on %s", version);
        add_gap(gaps, label, json_object_get(jdk, "skipped"));
    }
    return gaps;
}

bool conclusion_judged_anything(const run_summary *summary) {
    json_auto_t *never = never_judged(summary);
    return json_array_size(never) <
           json_object_size(json_object_get(summary->totals, "invariants"));
}

bool conclusion_is_proved(const run_summary *summary) {
    return conclusion_judged_anything(summary) &&
           json_array_size(json_object_get(summary->totals, "unproved")) == 0;
}

static char *verdict_of_comparison(const run_summary *summary) {
    static const change_kind order[] = {CHANGE_REGRESSED, CHANGE_UNDECIDED, CHANGE_IMPROVED,
                                        CHANGE_SAME};
    int64_t counts[CHANGE_REGRESSED + 1] = {0};
    int64_t fresh = 0;
    FOR_EACH(const finding, shown, summary->findings) {
        bool is_new = finding_fails(shown) && shown->change.kind != CHANGE_REGRESSED;
        fresh += is_new;
        counts[shown->change.kind] += !is_new;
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

char *conclusion_verdict(const run_summary *summary) {
    if (json_array_size(json_object_get(summary->totals, "compared")) > 0) {
        return verdict_of_comparison(summary);
    }
    int64_t fresh = (int64_t)conclusion_failures(summary);
    int64_t known = (int64_t)summary->findings->len - fresh;
    if (fresh > 0) {
        return g_strdup_printf("%s, %s known", wording_counted(fresh, "new finding").text,
                               wording_count(known).text);
    }
    bool is_unproved = json_array_size(json_object_get(summary->totals, "unproved")) > 0;
    if (known > 0) {
        return g_strdup_printf("%s, %s", is_unproved ? "No verdict" : "Nothing new",
                               wording_counted(known, "known finding").text);
    }
    return g_strdup(!conclusion_judged_anything(summary)
                        ? "Nothing was judged, so nothing is proved"
                    : is_unproved ? "No verdict"
                                  : "No findings");
}

char *conclusion_dates(const run_summary *summary) {
    json_auto_t *minutes = json_object();
    FOR_ITEMS(date, json_object_get(summary->totals, "dates")) {
        field_ensure_object(minutes, wording_date(value_text(date)).text);
    }
    g_autoptr(GPtrArray) sorted = value_sorted_keys(minutes);
    g_autofree char *seed = g_strconcat("--seed ", field_text(summary->totals, "seed"), NULL);
    if (sorted->len == 1 && field_integer(summary->totals, "runs") == 1 &&
        field_has_text(summary->totals, "seed")) {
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
