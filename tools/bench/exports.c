// Each listed bug's plan as an export: its form, its size, and what its run.sh says.
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/testing/plan_jdks.h"
#include "tools/bench/bench.h"

#include <glob.h>

typedef struct {
    const char *path;
    const char *fixed; // NULL where no release is
} export_order;

static json_int_t lines_of(const bench *self, const char *name) {
    g_autofree char *path = g_build_filename(self->out, "work/exported", name, NULL);
    g_autofree char *text = NULL;
    json_int_t lines = 0;
    for (const char *at = g_file_get_contents(path, &text, NULL, NULL) ? text : ""; *at != '\0';
         at++) {
        lines += *at == '\n';
    }
    return lines;
}

static json_t *measure_export(const bench *self, const void *subject) {
    const export_order *order = subject;
    g_autofree char *home = bench_jdk(self, jdk_showing(order->path));
    g_autofree char *path = g_shell_quote(order->path);
    g_auto(ran) export =
        bench_run(self, "%s export %s --json --runs 3 --duration 10s --out exported --jdk %s",
                  self->command, path, home);
    json_t *result = json_pack(
        "{s:O,s:O,s:O,s:I,s:f}", "form", json_object_get(export.json, "form"), "confirmed",
        json_object_get(export.json, "confirmed"), "no_source",
        json_object_get(export.json, "no_source"), "lines",
        lines_of(self, "agent.c") + lines_of(self, "Test.java"), "seconds", export.seconds);
    if (order->fixed != NULL) {
        g_autofree char *fixed = bench_jdk(self, order->fixed);
        g_auto(ran) absent =
            bench_try(self, "env CFLAGS=-Werror exported/run.sh %s --duration 5", fixed);
        json_object_update_new(result, json_pack("{s:i,s:s?}", "when_fixed", absent.status, "said",
                                                 absent.status == 0 ? NULL : absent.out));
    }
    return result;
}

// The bug's plan with the fewest steps; NULL if it has none.
static const char *smallest_plan(const known_list *known, const char *bug, const glob_t *paths) {
    const char *smallest = NULL;
    uint32_t fewest = UINT32_MAX;
    for (size_t i = 0; i < paths->gl_pathc; i++) {
        plan subject;
        if (plan_read_file(paths->gl_pathv[i], &subject, NULL) &&
            known_bug_is_expected(known, bug, &subject.expect) &&
            plan_step_count(&subject) < fewest) {
            smallest = paths->gl_pathv[i];
            fewest = plan_step_count(&subject);
        }
    }
    return smallest;
}

void bench_exports(bench *self) {
    g_autoptr(known_list) known = bench_known_list();
    json_auto_t *bugs = known_describe(known);
    g_autofree char *pattern = g_build_filename(self->root, "corpus/*/*.plan", NULL);
    glob_t paths;
    glob(pattern, 0, NULL, &paths);
    g_autofree double *sizes = g_new0(double, json_array_size(bugs) + 1);
    unsigned sources = 0;
    unsigned measured = 0;
    g_print("\n| Bug | Form | Lines | Confirmed | Time | Status on a fixed JDK "
            "|\n|---|---|---|---|---|---|\n");
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        const char *bug = json_string_value(json_object_get(json_array_get(bugs, i), "id"));
        export_order order = {smallest_plan(known, bug, &paths), first_jdk_past(known, bug)};
        const json_t *result = order.path != NULL && bench_includes(self, bug)
                                   ? bench_result(self, measure_export, &order, "export of %s", bug)
                                   : NULL;
        if (result == NULL) {
            continue;
        }
        bool is_confirmed = json_is_true(json_object_get(result, "confirmed"));
        double lines = number_of(result, "lines");
        g_print("| %s | %s | %.0f | %s | %.0f s |", bug,
                json_string_value(json_object_get(result, "form")), lines,
                is_confirmed ? "yes" : "NO", number_of(result, "seconds"));
        g_print(order.fixed == NULL ? " |\n" : " %s: %.0f |\n", order.fixed,
                number_of(result, "when_fixed"));
        measured++;
        if (is_confirmed && lines > 0) {
            sizes[sources++] = lines;
        }
    }
    double median = median_of(sizes, MAX(sources, 1));
    g_print("\n%u of %u are confirmed as source, with a median of %.0f lines and at most %.0f.\n",
            sources, measured, median, sizes[MAX(sources, 1) - 1]);
    globfree(&paths);
}
