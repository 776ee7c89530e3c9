#include "fuzz/plan/afl/proxy.h"

#include "fuzz/base/duration.h"
#include "fuzz/plan/afl/variables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/run/search/record_findings.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ORDERS_FD = 198,
    REPLIES_FD = 199,
    AFL_MAP_SIZE = 1 << 16,
};

static_assert((int)COVERAGE_SLOTS <= (int)AFL_MAP_SIZE, "the coverage fits AFL++'s usual map");

static const char map_variable[] = "__AFL_SHM_ID";

bool afl_is_driving(void) {
    return g_getenv(map_variable) != NULL && g_getenv(TARGET_VARIABLE) != NULL;
}

static bool reply(int32_t word) {
    return write(REPLIES_FD, &word, sizeof word) == sizeof word;
}

// afl-fuzz wants a process that it can kill when a trial takes too long. This one only waits for
// that.
static pid_t stand_in(pid_t previous) {
    if (previous > 0 && waitpid(previous, NULL, WNOHANG) == 0) {
        return previous;
    }
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        closefrom(0);
        for (;;) {
            pause();
        }
    }
    return child;
}

static bool read_plan(plan *result) {
    g_autofree char *text = g_malloc0(MAX_PLAN_TEXT + 1);
    return pread(STDIN_FILENO, text, MAX_PLAN_TEXT, 0) > 0 && plan_parse(text, result, NULL);
}

static void publish_aims(trial_context *trials) {
    plan scratch = {0};
    aims_add_pauses(&trials->aims, &scratch, &trials->runner->random);
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < scratch.pause_count; i++) {
        pause_append(text, &scratch.pauses[i]);
        g_string_append_c(text, '\n');
    }
    g_file_set_contents_full(g_getenv(AIMS_FILE_VARIABLE), text->str, -1, G_FILE_SET_CONTENTS_NONE,
                             0666, NULL);
}

// `status` becomes what wait would give: a finding that is not known looks like an abort.
static bool run_input(trial_context *trials, uint8_t *map, int32_t *status, GError **error) {
    plan subject;
    *status = 0;
    if (!read_plan(&subject)) {
        return true;
    }
    if (runner_age(trials->runner) > 2 * SECOND) {
        runner_retire(trials->runner);
    }
    trial_context_take_plan(trials, &subject);
    if (!trial_context_run(trials, &subject, AIM_WATCH, error)) {
        return false;
    }
    coverage_mark(map, trials->runner);
    publish_aims(trials);
    bool kept = record_findings(trials, error);
    *status = trials->found_new ? SIGABRT : 0;
    return kept;
}

bool afl_job(campaign *run, uint64_t seed, GError **error) {
    uint8_t *map = shmat((int)g_ascii_strtoll(g_getenv(map_variable), NULL, 10), NULL, 0);
    if ((intptr_t)map == -1 || !reply(0)) {
        return fail_usage(error, "cannot reach afl-fuzz: %s; start it with //fuzz:afl_fuzz",
                          g_strerror(errno));
    }
    g_autofree trial_context *trials = g_new0(trial_context, 1);
    trial_context_open(trials, run, run->jdk_states, seed);
    bool has_run = true;
    pid_t child = 0;
    int32_t word = 0;
    while (!campaign_is_over(run) &&
           TEMP_FAILURE_RETRY(read(ORDERS_FD, &word, sizeof word)) == sizeof word) {
        child = stand_in(child);
        if (child < 0 || !reply(child)) {
            break;
        }
        if (!(has_run = run_input(trials, map, &word, error))) {
            break;
        }
        reply(word);
    }
    trial_context_close(trials);
    return has_run;
}
