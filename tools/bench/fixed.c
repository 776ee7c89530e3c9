// Each plan of corpus/bugs on the first JDK past its bug's range, where it must be absent.
#include "fuzz/judge/known/known.h"
#include "fuzz/plan/format/text.h"
#include "tools/bench/bench.h"

#include <glob.h>

static const char *const jdks[] = {"8.0.472", "11.0.30", "17.0.18", "20.0.2", "21.0.10", "22.0.1",
                                   "23.0.2",  "24.0.2",  "25.0.2",  "26",     "27",      "28"};

typedef struct {
    const char *path;
    const char *jdk;
} replay_order;

static json_t *measure_replay(const bench *self, const void *subject) {
    const replay_order *order = subject;
    g_autofree char *home = bench_jdk(self, order->jdk);
    g_autofree char *path = g_shell_quote(order->path);
    g_auto(ran) run = bench_run(self, "%s replay %s --json --jdk %s", self->command, path, home);
    return json_pack("{s:O,s:O,s:O}", "reproduced", json_object_get(run.json, "reproduced"),
                     "trials", json_object_get(run.json, "trials"), "unproved",
                     json_object_get(run.json, "unproved"));
}

static const char *bug_of(const known_list *known, const json_t *bugs, const plan *subject) {
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        const char *id = json_string_value(json_object_get(json_array_get(bugs, i), "id"));
        if (known_bug_is_expected(known, id, &subject->expect)) {
            return id;
        }
    }
    return "";
}

const char *first_jdk_past(const known_list *known, const char *bug) {
    const char *past = NULL;
    for (size_t i = G_N_ELEMENTS(jdks); i-- > 0;) {
        jdk_version version;
        if (jdk_version_parse(jdks[i], &version) && known_bug_affects(known, bug, version)) {
            break;
        }
        past = jdks[i];
    }
    return past;
}

static void print_row(bench *self, const char *path, const char *bug, const char *jdk) {
    g_autofree char *name = g_path_get_basename(path);
    const json_t *result =
        bench_result(self, measure_replay, &(replay_order){path, jdk}, "%s on %s", name, jdk);
    const char *doubt = json_string_value(json_array_get(json_object_get(result, "unproved"), 0));
    g_print("| %s | %s | %s | %s | %.0f |\n", name, bug, jdk,
            result == NULL                                        ? "not measured"
            : json_is_true(json_object_get(result, "reproduced")) ? "REPORTED"
            : doubt != NULL                                       ? doubt
                                                                  : "absent",
            number_of(result, "trials"));
}

void bench_fixed(bench *self) {
    g_autoptr(known_list) known = bench_known_list();
    g_autofree char *pattern = g_build_filename(self->root, "corpus/bugs/*.plan", NULL);
    glob_t paths;
    if (glob(pattern, 0, NULL, &paths) != 0) {
        g_error("the corpus is missing");
    }
    json_auto_t *bugs = known_describe(known);
    g_print("\n| Plan | Bug | JDK past its range | Result | Trials |\n|---|---|---|---|---|\n");
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        plan subject;
        const char *bug =
            plan_read_file(paths.gl_pathv[i], &subject, NULL) ? bug_of(known, bugs, &subject) : "";
        const char *jdk = first_jdk_past(known, bug);
        if (jdk != NULL) {
            print_row(self, paths.gl_pathv[i], bug, jdk);
        }
    }
    globfree(&paths);
}
