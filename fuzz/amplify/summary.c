#include "fuzz/amplify/summary.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/rate.h"
#include "fuzz/plan/text.h"
#include "fuzz/triage/origin.h"

static const char *const outcome_names[] = {
    [AMPLIFY_RAISED] = "raised",
    [AMPLIFY_NO_EFFECT] = "no-effect",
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

static json_t *tally_json(tally counts) {
    return json_pack("{s:i, s:i}", "runs", counts.runs, "failures", counts.failures);
}

json_t *summary_json(const amplify_summary *summary) {
    const amplify_result *result = &summary->result;
    json_t *pauses = json_array();
    for (unsigned i = 0; i < result->pauses.count; i++) {
        const plan_pause *pause = &result->pauses.pauses[i];
        g_autofree char *text = pause_text(pause);
        json_array_append_new(pauses, json_pack("{s:o, s:o}", "symbol", text_or_null(pause->symbol),
                                                "pause", text_or_null(text)));
    }
    g_autofree char *rerun = rerun_command(summary);
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:i, s:i, s:i, s:i, s:f}", //
                     "outcome", outcome_names[result->outcome],                      //
                     "signature", text_or_null(result->signature),                   //
                     "baseline", tally_json(result->baseline),                       //
                     "amplified", tally_json(result->amplified),                     //
                     "pauses", pauses, "rerun", text_or_null(rerun),                 //
                     "log", text_or_null(summary->log),                              //
                     "runs", result->runs, "functions", result->functions,           //
                     "other_failures", result->other_failures,                       //
                     "slowed_runs", result->slowed_runs,                             //
                     "elapsed_s", (double)summary->elapsed / SECOND);
}

static void append_rate(GString *text, const char *label, tally counts) {
    rate_interval rate = rate_interval_of(counts.failures, counts.runs);
    g_string_append_printf(text, "%-16s%u of %u runs failed: %.1f%% (95%% interval %.1f-%.1f%%)\n",
                           label, counts.failures, counts.runs, 100 * tally_rate(counts),
                           100 * rate.low, 100 * rate.high);
}

static void append_conclusion(GString *text, const amplify_summary *summary) {
    const amplify_result *result = &summary->result;
    if (result->outcome == AMPLIFY_FAILS_ANYWAY) {
        g_string_append(text, "\nThe test fails in most runs already, so no pauses were tried.\n");
    } else if (result->outcome == AMPLIFY_NO_EFFECT) {
        g_string_append_printf(text,
                               "\nNo pause was shown to raise the failure rate, in %.0f s over %u "
                               "VM functions. A longer --duration tries more.\n",
                               (double)summary->elapsed / SECOND, result->functions);
    } else if (result->outcome == AMPLIFY_RAISED) {
        g_string_append(text, "\nThe race is near the entry of:\n");
        for (unsigned i = 0; i < result->pauses.count; i++) {
            g_autofree char *pause = pause_text(&result->pauses.pauses[i]);
            g_string_append_printf(text, "    %s\n", pause);
        }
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
