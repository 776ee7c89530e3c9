#include "fuzz/report/render/page.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/card.h"
#include "fuzz/report/render/conclusion.h"
#include "fuzz/report/render/drawings.h"
#include "fuzz/report/render/markup.h"
#include "fuzz/report/render/overview.h"
#include "fuzz/report/render/wording.h"

static const char style[] =
#include "fuzz/report/render/page_css.inc"
    ;

static void append_head(GString *html, const run_summary *summary) {
    g_autofree char *verdict = conclusion_verdict(summary);
    markup_append(html,
                  "<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
                  "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
                  "<meta http-equiv=Content-Security-Policy "
                  "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                  "<title>jvmti-fuzz: %s</title>\n",
                  verdict);
    g_string_append_printf(html, "<style>\n%s</style>\n", style);
}

static void append_count(GString *html, int64_t count) {
    markup_append(html, "<td class=number>%s", count == 0 ? "–" : wording_count(count).text);
}

// A bug may still be there under another signature.
static const char *why_absent(const finding *shown, const json_t *build) {
    const char *state = field_text(json_object_get(build, "bugs"), shown->known);
    return *state == '\0' || g_str_equal(state, "still there") ? "not seen" : state;
}

static const build_sightings *sightings_on(const finding *shown, const char *name) {
    FOR_EACH(const build_sightings, build, shown->builds) {
        if (g_str_equal(build->name, name)) {
            return build;
        }
    }
    return NULL;
}

static void append_findings_by_jdk(GString *html, const run_summary *summary) {
    json_auto_t *jdks = json_object();
    json_object_update(jdks, json_object_get(summary->totals, "jdks"));
    FOR_EACH(const finding, shown, summary->findings) {
        FOR_EACH(const build_sightings, build, shown->builds) {
            field_ensure_object(jdks, build->name);
        }
    }
    g_autoptr(GPtrArray) versions = value_sorted_keys(jdks);
    g_string_append(html,
                    "<h2>Findings by JDK</h2>\n<div class=card><table id=by-jdk><tr><th>Finding");
    for (unsigned i = 0; i < versions->len; i++) {
        markup_append(html, "<th class=number>%s", (const char *)versions->pdata[i]);
    }
    FOR_EACH(const finding, shown, summary->findings) {
        markup_append(html, "\n<tr><td class=name><a href='#%s'>%s</a>", shown->id,
                      shown->signature);
        for (unsigned i = 0; i < versions->len; i++) {
            const build_sightings *build = sightings_on(shown, versions->pdata[i]);
            if (build != NULL) {
                append_count(html, build->count);
                g_string_append(html, "<br>");
                card_append_badge(html, *build->known == '\0' ? "new" : "known", build->known);
            } else {
                markup_append(html, "<td class='number faint'>%s",
                              why_absent(shown, json_object_get(jdks, versions->pdata[i])));
            }
        }
    }
    g_string_append(html, "</table></div>\n");
}

static void append_cards(GString *html, const char *folder, const run_summary *summary) {
    const char *heading = "";
    FOR_EACH(const finding, shown, summary->findings) {
        if (!g_str_equal(heading, wording_standing(shown))) {
            heading = wording_standing(shown);
            g_string_append_printf(html, "<h2>%c%s findings</h2>\n", g_ascii_toupper(*heading),
                                   heading + 1);
        }
        card_append(html, folder, shown);
    }
}

static void append_bugs(GString *html, const run_summary *summary) {
    g_autoptr(GString) lists = g_string_new(NULL);
    FOR_FIELDS(name, build, json_object_get(summary->totals, "jdks")) {
        json_auto_t *states = conclusion_bugs_by_state(build);
        FOR_FIELDS(state, bugs, states) {
            g_autofree char *ids = value_join(bugs, ", ");
            if (*ids != '\0') {
                markup_append(lists, "<p><b>On %s, %s:</b> %s</p>\n", name, state, ids);
            }
        }
    }
    if (lists->len > 0) {
        g_string_append_printf(html, "<h2>Known bugs</h2>\n<div class=card id=bugs>%s</div>\n",
                               lists->str);
    }
}

static void append_invariants(GString *html, const run_summary *summary) {
    g_string_append(
        html, "<h2>What was judged</h2>\n<div class=card><table id=invariants><tr><th>Invariant"
              "<th class=number>Judged<th class=number>Where nothing is excused<th "
              "class=number>Violated<th class=number>Inconclusive");
    FOR_FIELDS(name, row, json_object_get(summary->totals, "invariants")) {
        int64_t violated = field_integer(row, "violated");
        markup_append(html, "\n<tr><td>%s", name);
        append_count(html, field_integer(row, "judged"));
        append_count(html, field_integer(row, "unexcused"));
        if (violated > 0) {
            markup_append(html, "<td class='number violated'>%s", wording_count(violated).text);
        } else {
            append_count(html, 0);
        }
        append_count(html, field_integer(row, "inconclusive"));
    }
    g_string_append(html, "</table></div>\n");
}

static void append_unreached(GString *html, const char *version, const json_t *functions) {
    json_auto_t *unreached = json_object();
    FOR_FIELDS(name, reached, functions) {
        if (!json_is_true(reached)) {
            json_object_set_new(unreached, name, json_true());
        }
    }
    g_autoptr(GPtrArray) names = value_sorted_keys(unreached);
    if (names->len > 0) {
        markup_append(
            html, "<details><summary>%s of %s on %s</summary><ul class=names>\n",
            wording_count(names->len).text,
            wording_counted((int64_t)json_object_size(functions), "watched VM function").text,
            version);
        for (unsigned i = 0; i < names->len; i++) {
            markup_append(html, "<li>%s\n", (const char *)names->pdata[i]);
        }
        g_string_append(html, "</ul></details>\n");
    }
}

static void append_gaps(GString *html, const run_summary *summary, const json_t *coverage) {
    g_autoptr(GString) gaps = g_string_new(NULL);
    json_auto_t *lists = conclusion_gaps(summary);
    FOR_FIELDS(label, list, lists) {
        g_autofree char *items = value_join(list, ", ");
        markup_append(gaps, "<p><b>%s:</b> %s</p>\n", label, items);
    }
    FOR_FIELDS(version, jdk, json_object_get(summary->totals, "jdks")) {
        append_unreached(gaps, version, json_object_get(coverage, version));
    }
    if (gaps->len > 0) {
        g_string_append_printf(html, "<h2>Never reached</h2>\n<div class=card id=gaps>%s</div>\n",
                               gaps->str);
    }
}

static void append_history(GString *html, const run_summary *summary) {
    if (json_array_size(json_object_get(summary->totals, "history")) > 0) {
        g_string_append(html, "<h2>Over time</h2>\n<div class=charts>\n");
        drawing_append_history(html, summary, "functions", "VM functions reached");
        drawing_append_history(html, summary, "findings", "Findings");
        g_string_append(html, "</div>\n");
    }
}

static void append_jdks(GString *html, const run_summary *summary) {
    g_string_append(html, "<h2>JDKs</h2>\n<div class=card><table><tr><th>Build<th class=number>Time"
                          "<th class=number>Trials<th class=number>VM functions reached");
    FOR_FIELDS(version, jdk, json_object_get(summary->totals, "jdks")) {
        markup_append(html, "\n<tr><td>%s<td class=number>%s", version,
                      wording_seconds(field_number(jdk, "elapsed_s")).text);
        append_count(html, field_integer(jdk, "trials"));
        append_count(html, field_integer(jdk, "reached"));
    }
    g_string_append(html, "</table></div>\n");
}

static void append_stop_results(GString *html, const json_t *results) {
    json_auto_t *codes = json_object();
    FOR_FIELDS(state, row, results) {
        json_object_update(codes, row);
    }
    if (json_object_size(codes) == 0) {
        return;
    }
    g_string_append(html,
                    "<h2>What StopThread returned</h2>\n<div class=card><table><tr><th>Target");
    FOR_FIELDS(code, count, codes) {
        markup_append(html, "<th class=number>%s", code);
    }
    FOR_FIELDS(state, row, results) {
        markup_append(html, "\n<tr><td>%s", state);
        FOR_FIELDS(code, count, codes) {
            append_count(html, field_integer(row, code));
        }
    }
    g_string_append(html, "</table></div>\n");
}

static void append_operations(GString *html, const json_t *operations) {
    if (json_object_size(operations) == 0) {
        return;
    }
    g_string_append(html, "<h2>Operations</h2>\n<div class=card><ul class=calls>\n");
    FOR_FIELDS(name, calls, operations) {
        markup_append(html, "<li>%s <span class=number>%s</span>\n", name,
                      wording_count(json_integer_value(calls)).text);
    }
    g_string_append(html, "</ul></div>\n");
}

void page_append(GString *html, const output_folder *folder, const run_summary *summary) {
    append_head(html, summary);
    overview_append(html, summary);
    if (summary->findings->len > 0) {
        append_findings_by_jdk(html, summary);
    }
    append_cards(html, folder->path, summary);
    append_bugs(html, summary);
    append_invariants(html, summary);
    append_gaps(html, summary, folder->coverage);
    append_history(html, summary);
    append_jdks(html, summary);
    append_stop_results(html, json_object_get(summary->totals, "stop_results"));
    append_operations(html, json_object_get(summary->totals, "operations"));
    g_string_append(html, "</html>\n");
}
