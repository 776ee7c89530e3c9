#include "fuzz/report/render/overview.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/card.h"
#include "fuzz/report/render/conclusion.h"
#include "fuzz/report/render/markup.h"
#include "fuzz/report/render/wording.h"

static void append_builds(GString *html, const run_summary *summary) {
    g_string_append(html, "<dl id=builds>\n");
    FOR_FIELDS(name, build, json_object_get(summary->totals, "jdks")) {
        g_autofree char *description = wording_build(build);
        markup_append(html, "<dt>%s<dd>%s <code class=faint>%s</code>\n", name, description,
                      field_text(build, "home"));
    }
    g_autofree char *dates = conclusion_dates(summary);
    if (*dates != '\0') {
        markup_append(html, "<dt>Run on<dd>%s\n", dates);
    }
    g_string_append(html, "</dl>\n");
}

static void append_change(GString *html, const finding *shown) {
    g_autofree char *rate = wording_rate(shown, SIDE_NEW);
    g_autofree char *old_rate = wording_rate(shown, SIDE_BASELINE);
    g_string_append(html, "\n<tr><td>");
    card_append_badge(html, wording_standing(shown), shown->known);
    markup_append(html,
                  "<td class=name><a href='#%s'>%s</a> <span class=faint>%s</span><td "
                  "class=number>%s<td class=number>%s",
                  shown->id, shown->signature, shown->known, rate, old_rate);
}

static void append_differences(GString *html, const json_t *pair) {
    FOR_ITEMS(difference, json_object_get(pair, "differences")) {
        g_autofree char *now = wording_results(json_object_get(difference, "new"));
        g_autofree char *before = wording_results(json_object_get(difference, "baseline"));
        markup_append(html,
                      "\n<tr><td><span class='badge known'>differs</span><td class=name>%s<td "
                      "class=result>%s<td class=result>%s",
                      field_text(difference, "call"), now, before);
    }
}

// What is the same comes last, and is folded away.
static void append_changes(GString *html, const run_summary *summary) {
    static const char head[] =
        "<table><tr><th>Change<th>Finding<th class=number>New build: hits of checks (95% interval)"
        "<th class=number>Baseline";
    g_autoptr(GString) changed = g_string_new(NULL);
    g_autoptr(GString) same = g_string_new(NULL);
    FOR_EACH(const finding, shown, summary->findings) {
        append_change(g_str_equal(wording_standing(shown), "same") ? same : changed, shown);
    }
    FOR_ITEMS(pair, json_object_get(summary->totals, "compared")) {
        append_differences(changed, pair);
    }
    g_string_append(html, "<h2>What changed</h2>\n<div class=card id=changes>");
    if (changed->len > 0) {
        g_string_append_printf(html, "%s%s</table>\n", head, changed->str);
    } else {
        g_string_append(html, "<p>Nothing that was found.</p>\n");
    }
    if (same->len > 0) {
        g_string_append_printf(
            html, "<details><summary>What is the same</summary>%s%s</table></details>\n", head,
            same->str);
    }
    g_string_append(html, "</div>\n");
}

void overview_append(GString *html, const run_summary *summary) {
    g_autofree char *verdict = conclusion_verdict(summary);
    g_autofree char *effort = conclusion_effort(summary);
    markup_append(html, "<header><p class=faint>jvmti-fuzz</p><h1 class=%s>%s</h1><p>%s</p>\n",
                  conclusion_failures(summary) > 0 ? "new"
                  : conclusion_is_proved(summary)  ? "clean"
                                                   : "unproved",
                  verdict, effort);
    FOR_ITEMS(reason, json_object_get(summary->totals, "unproved")) {
        markup_append(html, "<p><b>Not proved:</b> %s</p>\n", value_text(reason));
    }
    append_builds(html, summary);
    g_string_append(html, "</header>\n");
    if (json_array_size(json_object_get(summary->totals, "compared")) > 0) {
        append_changes(html, summary);
    }
}
