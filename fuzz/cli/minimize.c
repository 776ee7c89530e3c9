#include "fuzz/diagnose/replay/minimize.h"

#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/status.h"
#include "fuzz/diagnose/replay/simplify.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/report/findings/values.h"

#include <errno.h>
#include <unistd.h>

// The first line of the one file that the output folder gets.
static const char heading[] = "# Minimized by jvmti-fuzz.\n";

static bool check_folder(const char *folder, const char *path, GError **error) {
    g_autofree char *earlier = NULL;
    if (g_file_get_contents(path, &earlier, NULL, NULL) && !g_str_has_prefix(earlier, heading)) {
        return fail_usage(error, "'%s' would be overwritten; give --out another folder", path);
    }
    return (g_mkdir_with_parents(folder, 0777) == 0 && access(folder, W_OK) == 0) ||
           fail_usage(error, "cannot write to '%s': %s; give --out another folder", folder,
                      g_strerror(errno));
}

static bool report_progress(const minimizer *work, bool improved, GError **error) {
    status_show("minimize: %s; %u steps, %u workers and %u pauses after %u candidates", work->phase,
                plan_step_count(&work->best), work->best.worker_count, work->best.pause_count,
                work->candidates);
    if (!improved) {
        return true;
    }
    g_autofree char *text = plan_text(&work->best);
    g_autofree char *contents = g_strconcat(heading, text, NULL);
    return g_file_set_contents(work->context, contents, -1, error);
}

static void print_json(const minimizer *work, uint32_t steps_before, const GPtrArray *needs) {
    g_autofree char *seed = seed_encode(&work->best);
    g_autofree char *text = plan_text(&work->best);
    g_autofree char *path = g_utf8_make_valid(work->context, -1);
    json_t *list = json_array();
    for (guint i = 0; i < needs->len; i++) {
        json_array_append_new(list, json_string(needs->pdata[i]));
    }
    json_auto_t *value = json_pack(
        "{s:s,s:s,s:s,s:s,s:i,s:i,s:b,s:o,s:o,s:o}", "signature", work->best.expect.signature,
        "seed", seed, "plan", text, "file", path, "operations_before", (int)steps_before,
        "operations", (int)plan_step_count(&work->best), "minimal", work->is_minimal, "needs", list,
        "before", measurement_describe(&work->before), "after", measurement_describe(&work->after));
    cli_print_json(value);
}

static void print_rate(const char *label, uint32_t steps, const measurement *rate) {
    g_autofree char *text = measurement_text(rate);
    printf("%s%2u operations; ", label, steps);
    if (rate->hits == 0) {
        puts(rate->runs == 0 ? "not measured" : text);
    } else {
        printf("%s, %.2f s a hit\n", text, (double)measurement_time_per_hit(rate) / SECOND);
    }
}

static void print_text(const minimizer *work, uint32_t steps_before, GPtrArray *needs) {
    g_autofree char *seed = seed_encode(&work->best);
    g_autofree char *text = plan_text(&work->best);
    g_ptr_array_add(needs, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)needs->pdata);
    printf("%s\n", text);
    print_rate("before: ", steps_before, &work->before);
    print_rate("after:  ", plan_step_count(&work->best), &work->after);
    printf("%s %s\n",
           work->is_minimal ? "needs: " : "stopped early, so it may need less than:", list);
    printf("plan:   %s\nseed:   %s\n", (const char *)work->context, seed);
}

int command_minimize(char **argv, GError **error) {
    jvm_options given = {0};
    char *out = NULL;
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given, "The most that it may take (4m)"),
        {"out", 0, 0, G_OPTION_ARG_FILENAME, (void *)&out,
         "Where plan.txt goes; by default a new folder in fuzz-out/", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    minimizer work = {.report = report_progress};
    if (!jvm_options_parse(argv, entries, &given, &line, error) ||
        !jvm_options_apply(&given, "4m", 1, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &work.best, error)) {
        return STATUS_USAGE;
    }
    jdk *target = setup.jdks->pdata[0];
    g_autofree char *folder = out != NULL ? out : new_output_folder("minimized");
    g_autofree char *path = g_build_filename(folder, "plan.txt", NULL);
    if (!check_can_run(target, &work.best, error) || !check_folder(folder, path, error)) {
        return STATUS_USAGE;
    }
    g_autoptr(known_list) known = known_open(NULL, error);
    if (known == NULL) {
        return STATUS_FAULT;
    }
    g_autoptr(runner) in = runner_new(target, &setup.runner, fresh_seed());
    uint32_t steps_before = plan_step_count(&work.best);
    work.runner = in;
    work.known = known;
    work.context = path;
    work.deadline = monotonic_now() + setup.duration;
    cli_interrupt_at(work.deadline);
    bool done = minimize(&work, error);
    status_clear();
    if (!done) {
        return STATUS_FAULT;
    }
    if (!work.reproduces) {
        rmdir(folder);
        return option_fail_absent(&setup, in, &work.best, &work.first, "shrink", error);
    }
    g_autoptr(GPtrArray) needs = plan_ingredients(&work.best);
    if (line.json) {
        print_json(&work, steps_before, needs);
    } else {
        print_text(&work, steps_before, needs);
    }
    return STATUS_CLEAN;
}
