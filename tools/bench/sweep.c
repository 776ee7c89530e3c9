// Plants a fault in each of the VM's JVM TI functions that a run reaches, and sees whether a run of
// `mixed` then stays green.
#include "fuzz/base/files.h"
#include "fuzz/base/text.h"
#include "fuzz/run/jvm/cleanup.h"
#include "tools/bench/bench.h"
#include "tools/bench/plant.h"

#define SWEPT_JDK "25.0.2"
#define LIBJVM "lib/jvm/lib/server/libjvm.so"

enum {
    SECONDS_TO_REACH = 45,
    SECONDS_TO_CATCH = 30,
    SECONDS_OF_OPENING = 3,
    RARELY = 20,
    LONGEST_LIST = 1024 * 1024,
};

typedef struct {
    const char *function;
    unsigned one_in;
} fault;

typedef struct {
    unsigned planted;
    unsigned caught;
    GArray *seconds;
} score;

// JvmtiEnv::Name is the body of jvmti_Name, and so the same fault.
static bool is_swept(const char *function) {
    return g_regex_match_simple("^(jvmti_|Jvmti(?!Env::[A-Z]))", function, 0, 0);
}

static json_t *measure_reach(const bench *self, const void *) {
    g_autofree char *home = bench_jdk(self, SWEPT_JDK);
    g_auto(ran) run = bench_try(self, "%s run mixed --out out --jdk %s --duration %ds",
                                self->command, home, SECONDS_TO_REACH);
    g_autofree char *path = g_build_filename(self->out, "work/out/coverage.json", NULL);
    json_auto_t *coverage = json_load_file(path, 0, NULL);
    json_t *functions = json_array();
    const char *name = NULL;
    json_t *is_reached = NULL;
    json_object_foreach(json_object_iter_value(json_object_iter(coverage)), name, is_reached) {
        if (json_is_true(is_reached) && is_swept(name)) {
            json_array_append_new(functions, json_string(name));
        }
    }
    if (run.status != 0 || json_array_size(functions) == 0) {
        bench_give_up("a run without a fault is not green, so a red one would prove nothing");
    }
    return functions;
}

static char *copy_of_jdk(const bench *self) {
    return g_build_filename(self->out, "planted", NULL);
}

static const json_t *first_new_finding(const json_t *summary) {
    const json_t *findings = json_object_get(summary, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        if (json_is_true(json_object_get(json_array_get(findings, i), "fails"))) {
            return json_array_get(findings, i);
        }
    }
    return NULL;
}

// The longer a search has run, the likelier it is to have met a bug of the JDK's own.
static bool is_unrelated(const bench *self, const json_t *finding) {
    if (number_of(finding, "first_s") < SECONDS_OF_OPENING) {
        return false;
    }
    g_autofree char *home = bench_jdk(self, SWEPT_JDK);
    g_auto(ran) replay = bench_try(self, "%s replay %s --duration 2s --jdk %s", self->command,
                                   json_string_value(json_object_get(finding, "seed")), home);
    return replay.status == 1;
}

char *bench_plant(const bench *self, const char *function, unsigned one_in) {
    g_autofree char *stock = g_build_filename(self->jdks, SWEPT_JDK, LIBJVM, NULL);
    g_autoptr(GBytes) library = plant_fault(stock, function, one_in);
    if (library == NULL) {
        return NULL;
    }
    g_autofree char *copy = copy_of_jdk(self);
    char *quoted = g_shell_quote(copy);
    g_autofree char *path = g_build_filename(copy, LIBJVM, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autofree char *home = bench_jdk(self, SWEPT_JDK);
        g_auto(ran) copying = bench_run(self, "cp -aT %s/. %s", home, quoted);
    }
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents_full(path, g_bytes_get_data(library, NULL),
                                  (gssize)g_bytes_get_size(library), G_FILE_SET_CONTENTS_NONE, 0644,
                                  &error)) {
        bench_give_up("%s", error->message);
    }
    return quoted;
}

// {caught, seconds, signature, seed}, or null where the fault cannot be planted.
static json_t *measure_fault(const bench *self, const void *subject) {
    const fault *wanted = subject;
    g_autofree char *quoted = bench_plant(self, wanted->function, wanted->one_in);
    if (quoted == NULL) {
        return json_null();
    }
    g_auto(ran) run = bench_try(self, "%s run mixed --json --fail-fast --jdk %s --duration %ds",
                                self->command, quoted, SECONDS_TO_CATCH);
    const json_t *finding = first_new_finding(run.json);
    return json_pack("{s:b,s:f,s:O*,s:O*}", "caught",
                     run.status != 0 && !is_unrelated(self, finding), "seconds", run.seconds,
                     "signature", json_object_get(finding, "signature"), "seed",
                     json_object_get(finding, "seed"));
}

// A line of the list is names, in which * is any text, then | and the reason.
static bool is_invisible(char **list, const char *function) {
    bool is_listed = false;
    for (char **line = list; *line != NULL && !is_listed; line++) {
        g_autofree char *names = g_strndup(*line, strcspn(*line, "|#"));
        g_auto(GStrv) patterns = g_strsplit(names, " ", -1);
        for (char **pattern = patterns; *pattern != NULL; pattern++) {
            is_listed |= g_pattern_match_simple(*pattern, function);
        }
    }
    return is_listed;
}

static void try_fault(bench *self, fault wanted, score *total) {
    const json_t *result = bench_result(self, measure_fault, &wanted, "%s, one call in %u",
                                        wanted.function, wanted.one_in);
    if (!json_is_object(result)) {
        return;
    }
    total->planted++;
    if (json_is_false(json_object_get(result, "caught"))) {
        g_print("| `%s` | %u |\n", wanted.function, wanted.one_in);
    } else {
        double seconds = number_of(result, "seconds");
        g_array_append_val(total->seconds, seconds);
        total->caught++;
    }
}

void bench_sweep(bench *self) {
    g_autofree char *path = g_build_filename(self->root, "tools/bench/invisible.txt", NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = text_read_file(path, "list", LONGEST_LIST, &error);
    if (text == NULL) {
        bench_give_up("%s", error->message);
    }
    g_auto(GStrv) list = g_strsplit(text, "\n", -1);
    const json_t *functions = bench_result(self, measure_reach, NULL, "functions to sweep");
    static const unsigned rates[] = {1, RARELY};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        g_autoptr(GArray) seconds = g_array_new(false, false, sizeof(double));
        score total = {.seconds = seconds};
        unsigned invisible = 0;
        g_print("\n| Survivor | Does nothing in one call of |\n|---|---|\n");
        for (size_t j = 0; j < json_array_size(functions); j++) {
            const char *function = json_string_value(json_array_get(functions, j));
            if (is_invisible(list, function)) {
                invisible++;
            } else if (bench_includes(self, function)) {
                try_fault(self, (fault){function, rates[i]}, &total);
            }
        }
        g_print("\nOf %zu functions, %u are invisible. %u of %u faults were caught, in a median of "
                "%.1f s.\n",
                json_array_size(functions), invisible, total.caught, total.planted,
                seconds->len == 0 ? 0 : median_of((double *)seconds->data, seconds->len));
    }
    g_autofree char *copy = copy_of_jdk(self);
    remove_tree(copy);
}
