#include "fuzz/diagnose/amplify/summary.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"
#include "fuzz/diagnose/triage/origin.h"
#include "fuzz/plan/format/text.h"

static const char *const outcome_names[] = {
    [AMPLIFY_RAISED] = "raised",
    [AMPLIFY_NO_EFFECT] = "no-effect",
    [AMPLIFY_INCONCLUSIVE] = "inconclusive",
    [AMPLIFY_FAILS_ANYWAY] = "fails-anyway",
    [AMPLIFY_MEASURED] = "measured",
};

static char *pause_text(const plan_pause *pause) {
    GString *text = g_string_new(NULL);
    pause_append(text, pause);
    return g_string_free(text, false);
}

// NULL where there are no pauses to run with.
static char *rerun_command(const amplify_summary *summary) {
    const pause_set *set = &summary->result.pauses;
    if (set->count == 0) {
        return NULL;
    }
    GString *line = g_string_new(NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    shell_add_word(line, program);
    shell_add_word(line, "amplify");
    for (unsigned i = 0; i < set->count; i++) {
        g_autofree char *pause = pause_text(&set->pauses[i]);
        shell_add_word(line, "--pause");
        shell_add_word(line, pause);
    }
    if (set->jvm != NULL) {
        shell_add_word(line, "--jvm");
        shell_add_word(line, set->jvm);
    }
    if (summary->jdk != NULL) {
        shell_add_word(line, "--jdk");
        shell_add_word(line, summary->jdk);
    }
    shell_add_word(line, "--");
    for (char **word = summary->command; *word != NULL; word++) {
        shell_add_word(line, *word);
    }
    return g_string_free(line, false);
}

static json_t *text_or_null(const char *text) {
    g_autofree char *valid = text == NULL ? NULL : g_utf8_make_valid(text, -1);
    return valid == NULL ? json_null() : json_string(valid);
}

static json_t *count_json(run_count counts) {
    return json_pack("{s:i, s:i}", "runs", counts.runs, "failures", counts.failures);
}

static json_t *stacks_json(const GPtrArray *stacks) {
    json_t *all = json_array();
    for (unsigned i = 0; i < stacks->len; i++) {
        json_t *frames = json_array();
        for (char **frame = stacks->pdata[i]; *frame != NULL; frame++) {
            json_array_append_new(frames, text_or_null(*frame));
        }
        json_array_append_new(all, frames);
    }
    return all;
}

static json_t *second_json(const second_jdk *second) {
    return second->version == NULL
               ? json_null()
               : json_pack("{s:s, s:i, s:i, s:o}", "jdk", second->version, "runs",
                           second->counts.runs, "failures", second->counts.failures, "problem",
                           text_or_null(second->problem));
}

json_t *summary_json(const amplify_summary *summary) {
    const amplify_result *result = &summary->result;
    json_t *pauses = json_array();
    for (unsigned i = 0; i < result->pauses.count; i++) {
        const plan_pause *pause = &result->pauses.pauses[i];
        g_autofree char *text = pause_text(pause);
        g_autofree char *where = cause_where(pause->symbol, summary->places);
        json_array_append_new(pauses,
                              json_pack("{s:o, s:o, s:o}", "symbol", text_or_null(pause->symbol),
                                        "pause", text_or_null(text), "where", text_or_null(where)));
    }
    g_autofree char *rerun = rerun_command(summary);
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:s?, s:s?, s:o, s:o, s:o, s:o, s:i, s:i, "
                     "s:i, s:i, s:i, s:f, s:f}",                                     //
                     "outcome", outcome_names[result->outcome],                      //
                     "signature", text_or_null(result->signature),                   //
                     "baseline", count_json(result->baseline),                       //
                     "amplified", count_json(result->amplified),                     //
                     "pauses", pauses, "jvm", text_or_null(result->pauses.jvm),      //
                     "suspect", summary->cause.suspect, "known", summary->cause.bug, //
                     "stacks", stacks_json(summary->stacks), "second",
                     second_json(&summary->second),                            //
                     "rerun", text_or_null(rerun),                             //
                     "log", text_or_null(summary->log),                        //
                     "runs", result->runs, "search_runs", result->search_runs, //
                     "functions", summary->places->len,                        //
                     "other_failures", result->other_failures,                 //
                     "slowed_runs", result->slowed_runs,                       //
                     "needs_s", (double)result->time_needed / SECOND,          //
                     "elapsed_s", (double)summary->elapsed / SECOND);
}

static void append_rate(GString *text, const char *label, run_count counts) {
    rate_interval rate = rate_interval_of(counts.failures, counts.runs);
    g_string_append_printf(text, "%-16s%u of %u runs failed: %.1f%% (95%% interval %.1f-%.1f%%)\n",
                           label, counts.failures, counts.runs, 100 * failure_rate(counts),
                           100 * rate.low, 100 * rate.high);
}

static void append_places(GString *text, const amplify_summary *summary) {
    const pause_set *set = &summary->result.pauses;
    g_string_append(text, "\nThe race is ");
    for (unsigned i = 0; i < set->count; i++) {
        g_autofree char *where = cause_where(set->pauses[i].symbol, summary->places);
        g_string_append_printf(text, "%s%s", i == 0 ? "" : ",\n    and ", where);
    }
    g_string_append_printf(text, "%s%s.\n%s\n", set->jvm == NULL ? "" : ", in the JVM of ",
                           set->jvm == NULL ? "" : set->jvm, summary->cause.sentence);
}

static void append_stacks(GString *text, const GPtrArray *stacks) {
    for (unsigned i = 0; i < stacks->len; i++) {
        g_autofree char *frames = g_strjoinv("\n    at ", stacks->pdata[i]);
        g_autofree char *valid = g_utf8_make_valid(frames, -1);
        g_string_append_printf(text, "\n%s\n    at %s\n", i == 0 ? "Threads were held" : "and",
                               valid);
    }
}

static void append_conclusion(GString *text, const amplify_summary *summary) {
    const amplify_result *result = &summary->result;
    if (result->outcome == AMPLIFY_FAILS_ANYWAY) {
        g_string_append(text, "\nThe test fails in most runs already, so no pauses were tried.\n");
    } else if (result->outcome == AMPLIFY_INCONCLUSIVE) {
        g_string_append_printf(
            text,
            "\nInconclusive: %u runs are too few. An answer needs about %.0f s more; "
            "give that as --duration, with --out %s to go on.\n",
            result->runs, 1 + ((double)result->time_needed / SECOND), summary->folder);
    } else if (result->outcome == AMPLIFY_NO_EFFECT) {
        g_string_append_printf(text,
                               "\nNo pause was shown to raise the failure rate, in %.0f s over %u "
                               "places. To try more, run it again with --out %s.\n",
                               (double)summary->elapsed / SECOND, summary->places->len,
                               summary->folder);
    } else if (result->outcome == AMPLIFY_RAISED) {
        append_places(text, summary);
        append_stacks(text, summary->stacks);
        if (result->baseline.failures == 0) {
            g_string_append(text, "\nNo run without pauses failed in this way, so check that it is "
                                  "your failure; --like LOG names the one to look for.\n");
        }
        g_autofree char *rerun = rerun_command(summary);
        g_string_append_printf(text, "\nTo run it so again, on this or a patched JDK:\n    %s\n",
                               rerun);
    }
}

char *summary_text(const amplify_summary *summary) {
    const amplify_result *result = &summary->result;
    GString *text = g_string_new(NULL);
    if (result->signature != NULL) {
        g_string_append_printf(text, "%-16s%s\n", "Failure", result->signature);
    }
    if (result->outcome != AMPLIFY_MEASURED) {
        append_rate(text, "Without pauses", result->baseline);
    }
    if (result->amplified.runs > 0) {
        append_rate(text, "With pauses", result->amplified);
    }
    const second_jdk *second = &summary->second;
    g_autofree char *label = g_strconcat("On ", second->version, NULL);
    if (second->problem != NULL) {
        g_string_append_printf(text, "%-16snot shown, as %s\n", label, second->problem);
    } else if (second->version != NULL) {
        append_rate(text, label, second->counts);
    }
    if (result->other_failures + result->slowed_runs > 0) {
        g_string_append_printf(text,
                               "%-16s%u other failures, %u time-outs that pauses may have caused\n",
                               "Not counted", result->other_failures, result->slowed_runs);
    }
    if (summary->log != NULL) {
        g_string_append_printf(text, "%-16s%s\n", "Failing output", summary->log);
    }
    append_conclusion(text, summary);
    return g_string_free(text, false);
}
