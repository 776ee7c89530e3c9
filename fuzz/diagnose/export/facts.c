#include "fuzz/diagnose/export/facts.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/terminal.h"
#include "fuzz/report/render/wording.h"

char *facts_rate(const export_evidence *evidence) {
    if (evidence->obstacle != NULL) {
        return g_strdup_printf("The plan was not replayed, because %s.", evidence->obstacle);
    }
    if (evidence->replays.runs == 0) {
        return g_strdup("The plan was not replayed, so its rate is not known.");
    }
    const char *version = evidence->jdk->version_text;
    phrase limit = wording_seconds((double)evidence->run_limit / SECOND);
    phrase runs = wording_counted((int64_t)evidence->replays.runs, "run");
    if (evidence->replays.hits == 0 && evidence->finding != NULL) {
        return g_strdup_printf("On JDK %s it showed once, but in none of %s of %s that were "
                               "counted, so it is rare: give run.sh a long --duration.",
                               version, runs.text, limit.text);
    }
    if (evidence->replays.hits == 0) {
        return g_strdup_printf("It did not show on JDK %s, in %s of %s%s. For the interleaving and "
                               "the rate, export it "
                               "again with the --jdk on which it was found.",
                               version, runs.text, limit.text,
                               evidence->replays.course.reached ? ""
                                                                : " that never reached the check");
    }
    g_autofree char *rate = measurement_text(&evidence->replays);
    return g_strdup_printf(
        "On JDK %s it came back in %s. A run could take %s, and a hit took %s.%s", version, rate,
        limit.text,
        wording_seconds((double)measurement_time_per_hit(&evidence->replays) / SECOND).text,
        evidence->added_pauses ? " It needed pauses, which were added to the plan." : "");
}

char *facts_form(const export_result *result) {
    GString *text = g_string_new(NULL);
    if (result->no_source != NULL) {
        g_string_append_printf(
            text,
            "This is a bundle of the harness and the plan. It has no form as source, because %s. ",
            result->no_source);
    }
    if (result->unconfirmed != NULL) {
        g_string_append_printf(text, "The export is not confirmed, because %s.",
                               result->unconfirmed);
    } else {
        g_string_append_printf(text, "The export showed it there in %s%s.",
                               wording_seconds((double)result->time_to_show / SECOND).text,
                               result->no_source == NULL ? ", its build included" : "");
    }
    return g_string_free(text, false);
}

static void append_paragraph(GString *text, const char *paragraph) {
    columns_append_wrapped(text, 0, paragraph);
    g_string_append_c(text, '\n');
}

// What is known of a finding that did not show.
static void append_expectation(GString *text, const export_request *request) {
    invariant_id invariant = signature_invariant(request->plan.expect.signature);
    if (invariant == INVARIANT_COUNT) {
        append_paragraph(text, "The plan expects no one signature, so any violation counts.");
        return;
    }
    const invariant_row *row = &invariant_rows[invariant];
    const finding rule = {.is_specified = g_str_equal(row->level, "spec"),
                          .section = row->section,
                          .clause = row->clause};
    g_autofree char *clause = wording_clause(&rule);
    g_autofree char *paragraph =
        g_strdup_printf("The plan expects %s. %s: %s", request->plan.expect.signature,
                        wording_clause_label(&rule), clause);
    append_paragraph(text, paragraph);
}

char *facts_text(const export_request *request, const export_result *result) {
    GString *text = g_string_new("What it shows\n=============\n\n");
    if (request->evidence.finding != NULL) {
        terminal_append_finding(text, request->evidence.finding);
        g_string_append_c(text, '\n');
    } else {
        append_expectation(text, request);
    }
    g_autofree char *rate = facts_rate(&request->evidence);
    g_autofree char *form = facts_form(result);
    append_paragraph(text, rate);
    append_paragraph(text, form);
    g_string_append(text, "Running it\n==========\n\n"
                          "  ./run.sh JDK_HOME [--duration SECONDS] [JVM_FLAG]...\n\n"
                          "It exits 1 when the bug shows, 0 when it does not, 2 when the set-up "
                          "fails, and 3 when nothing is\n"
                          "proved. plan.txt is the same plan for jvmti-fuzz.\n\n");
    g_string_append(
        text,
        result->no_source != NULL
            ? "It needs only Linux and the JDK.\n\n"
            : "It needs Linux, the JDK, and a C compiler with its binutils. As a test of jtreg:\n\n"
              "  BUILD=/tmp/native ./run.sh JDK_HOME --duration 1\n"
              "  jtreg -jdk:JDK_HOME -nativepath:/tmp/native Test.java\n\n");
    if (request->extras.command != NULL) {
        append_paragraph(text,
                         "run.sh also runs the finder's own command, which must be where it was.");
    }
    if (request->extras.scenario_path != NULL || request->extras.agents != NULL) {
        append_paragraph(text, "The folder yours holds a copy of the finder's own code. Check "
                               "that it may be shared before passing this folder on.");
    }
    g_string_append(
        text, EXPORT_MARK
        ", to help a person study the bug. It is not a contribution to\n"
        "OpenJDK, which has a policy on generated content: https://openjdk.org/legal/ai\n");
    return g_string_free(text, false);
}
