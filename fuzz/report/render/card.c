#include "fuzz/report/render/card.h"

#include "fuzz/report/findings/stored.h"

#include "fuzz/report/render/drawings.h"
#include "fuzz/report/render/markup.h"
#include "fuzz/report/render/terminal.h"
#include "fuzz/report/render/wording.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    QUOTED_BYTES = 6000
};

void card_append_badge(GString *html, const char *standing, const char *bug) {
    markup_append(html, "<span class='badge %s'>%s</span>", standing,
                  g_str_equal(standing, "known") ? bug : standing);
}

static void append_fact(GString *html, const char *label, const char *text) {
    if (text != NULL && *text != '\0') {
        markup_append(html, "<dt>%s<dd>%s\n", label, text);
    }
}

static void append_facts(GString *html, const finding *shown) {
    g_autofree char *clause = wording_clause(shown);
    g_autofree char *bug = wording_known_bug(shown);
    g_autofree char *context = wording_context(shown);
    g_autofree char *jvm = wording_jvm(shown);
    g_autofree char *jdks = wording_jdks(shown);
    g_autofree char *seen =
        g_strdup_printf("%s on %s", wording_counted(shown->count, "time").text, jdks);
    g_autofree char *example =
        g_strdup_printf("%s, %s into its run", jvm, wording_seconds(shown->first_s).text);
    g_autofree char *rate = wording_rate(shown, SIDE_NEW);
    g_autofree char *old_rate = wording_rate(shown, SIDE_BASELINE);
    g_autofree char *earlier = wording_earlier_run(shown);
    g_string_append(html, "<dl>\n");
    append_fact(html, "Expected", shown->expected);
    append_fact(html, "Actual", shown->actual);
    append_fact(html, wording_clause_label(shown), clause);
    append_fact(html, "Context", context);
    append_fact(html, "Missing", shown->missing);
    append_fact(html, "Known bug", bug);
    append_fact(html, "Seen", seen);
    append_fact(html, "Last seen",
                *earlier != '\0' ? earlier : wording_date(shown->last_seen).text);
    append_fact(html, "New build", rate);
    append_fact(html, "Baseline", old_rate);
    append_fact(html, "This example", example);
    append_fact(html, "Note", wording_unconfirmed(shown));
    g_string_append(html, "</dl>\n");
}

static void append_steps(GString *html, const timeline *order) {
    g_string_append(html, "<table class=steps><tr><th class=number>#<th class=number>µs");
    for (size_t lane = 0; lane < order->lane_count; lane++) {
        markup_append(html, "<th>%s", order->lanes[lane]);
    }
    for (size_t i = 0; i < order->step_count; i++) {
        const lane_span *step = &order->steps[i];
        g_string_append_printf(html, "\n<tr><td class=number>%zu<td class=number>%.1f", i + 1,
                               step->begin);
        for (size_t lane = 0; lane < order->lane_count; lane++) {
            bool is_suspended =
                timeline_covers(order->suspensions, order->suspension_count, lane, step->begin);
            if (lane == step->lane) {
                markup_append(html, "<td class=%s>%s", interleaving_mark_name(step->mark),
                              step->text);
            } else {
                g_string_append(html, is_suspended ? "<td class=suspended>" : "<td>");
            }
        }
    }
    g_string_append(html, "</table>\n");
}

static void append_interleaving(GString *html, const finding *shown) {
    g_auto(timeline) order = timeline_of(shown->interleaving);
    if (order.step_count > 0) {
        drawing_append_timeline(html, &order);
        g_string_append(html, "<p class=legend><span class='key cause'>cause</span> "
                              "<span class='key violation'>where it shows</span> "
                              "<span class='key suspended'>suspended</span> "
                              "The axis keeps the order, and is not to scale.</p>\n");
        append_steps(html, &order);
    }
}

static void append_explanation(GString *html, const json_t *explanation) {
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_explanation(text, explanation);
    markup_append(html,
                  "<details open><summary>Where it goes wrong</summary><pre>%s</pre></details>\n",
                  text->str);
}

// The start of a file, so that the page also serves without its folder.
static void append_quotation(GString *html, const char *path, const char *name) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return;
    }
    char text[QUOTED_BYTES + 1];
    ssize_t size = read(file, text, QUOTED_BYTES);
    close(file);
    if (size > 0) {
        g_autofree char *valid = g_utf8_make_valid(text, size);
        markup_append(html, "<details><summary>%s%s</summary><pre>%s</pre></details>\n",
                      size == QUOTED_BYTES ? "The start of " : "", name, valid);
    }
}

static void append_link(GString *html, const finding *shown, const char *name) {
    markup_append(html, " · <a href='findings/%s/%s'>%s</a>", shown->id, name, name);
}

static void append_files(GString *html, const char *folder, const finding *shown) {
    g_autoptr(GString) text = g_string_new(NULL);
    terminal_append_finding(text, shown);
    markup_append(html, "<details><summary>As plain text</summary><pre>%s</pre></details>\n",
                  text->str);
    const char *const quoted[] = {"plan.txt", "output.txt", "hs_err.log", "stacks.txt", NULL};

    FOR_EACH(const char, file, shown->files) {
        if (g_strv_contains(quoted, file)) {
            g_autofree char *path = g_build_filename(folder, "findings", shown->id, file, NULL);
            append_quotation(html, path, file);
        }
    }
    g_string_append(html, "<p class=faint>Files");
    append_link(html, shown, "finding.json");
    FOR_EACH(const char, file, shown->files) {
        append_link(html, shown, file);
    }
    append_link(html, shown, FINDING_TRACE_FILE);
    g_string_append(html, " (opens in Perfetto)</p>\n");
}

void card_append(GString *html, const char *folder, const finding *shown) {
    markup_append(html, "<article class='card %s' id='%s'>\n<h3>%s ", wording_standing(shown),
                  shown->id, shown->signature);
    card_append_badge(html, wording_standing(shown), shown->known);
    markup_append(html, "</h3>\n<p class=faint>%s: %s</p>\n", shown->invariant,
                  wording_level(shown));
    append_facts(html, shown);
    if (*shown->stack != '\0') {
        markup_append(html, "<pre>%s</pre>\n", shown->stack);
    }
    append_interleaving(html, shown);
    if (shown->explanation != NULL) {
        append_explanation(html, shown->explanation);
    }
    if (*shown->seed != '\0') {
        g_autofree char *command = wording_replay_command(shown);
        markup_append(html, "<pre class=command>%s</pre>\n", command);
    }
    append_files(html, folder, shown);
    g_string_append(html, "</article>\n");
}
