#include "fuzz/base/duration.h"
#include "fuzz/cli/jvm_options.h"
#include "fuzz/cli/status.h"
#include "fuzz/explain/example.h"
#include "fuzz/replay/measure.h"
#include "fuzz/report/terminal.h"
#include "fuzz/report/wording.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>

typedef struct {
    measurement rate;
    json_t *finding; // of the first hit
} replay_result;

static void hold_jvm(jvm_process *jvm) {
    g_autofree char *advice =
        jvm->ended ? g_strdup("The JVM has ended, so there is none to hold.\n")
                   : g_strdup_printf(
                         "The JVM is held as process %d. Attach with: gdb -p %d\nCtrl-C ends it.\n",
                         jvm->pid, jvm->pid);
    status_print(stderr, advice);
    // Nothing here may wait for the process, since a debugger must get its stops.
    while (!jvm->ended && !cli_interrupted()) {
        g_usleep(100 * G_TIME_SPAN_MILLISECOND);
    }
}

// The kernel writes the dump where kernel.core_pattern says: as a rule, in the JVM's working
// folder.
static void dump_core(jvm_process *jvm) {
    struct rlimit limit;
    getrlimit(RLIMIT_CORE, &limit);
    limit.rlim_cur = limit.rlim_max;
    if (jvm->ended || limit.rlim_max == 0 || prlimit(jvm->pid, RLIMIT_CORE, &limit, NULL) != 0) {
        status_print(stderr,
                     jvm->ended ? "The JVM has ended, so there is no core to dump.\n"
                                : "The hard limit on core files is 0; raise it with ulimit -Hc.\n");
        return;
    }
    process_signal(jvm, SIGABRT);
    process_signal(jvm, SIGCONT);
    while (process_listen(jvm) != HEARD_END) {
    }
    g_autofree char *pattern = NULL;
    g_file_get_contents("/proc/sys/kernel/core_pattern", &pattern, NULL, NULL);
    g_autofree char *advice =
        g_strdup_printf("The core of process %d is dumped, as kernel.core_pattern says: %s\n",
                        jvm->pid, pattern == NULL ? "core" : g_strchomp(pattern));
    status_print(stderr, advice);
}

static bool repeat(runner *in, const plan *wanted, int64_t duration, uint64_t runs,
                   bool ends_at_hit, replay_result *total, GError **error) {
    known_list *known = known_open(NULL, error);
    measurement *rate = &total->rate;
    bool ran = known != NULL;
    while (ran && rate->runs < runs && !cli_interrupted() && !(ends_at_hit && rate->hits > 0)) {
        status_show("replay: run %" PRIu64 " of %" PRIu64 ", %" PRIu64 " came back", rate->runs + 1,
                    runs, rate->hits);
        attempt last;
        ran = measure_once(in, wanted, (attempt_options){duration, true}, rate, &last, error);
        if (ran && last.found != NULL && total->finding == NULL) {
            g_autoptr(finding_example) example = example_new(in, last.found, last.age, known);
            total->finding = json_incref(example->fields);
        }
    }
    status_clear();
    g_clear_pointer(&known, known_close);
    return ran;
}

static void print_text(const replay_result *total, const jdk *target) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (total->finding != NULL) {
        terminal_append_finding(text, total->finding);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(
        text, "%s on JDK %s: %s and %s in %s.\n",
        total->rate.hits > 0  ? "It came back"
        : total->rate.reached ? "It did not come back"
                              : "The plan never reached its check, so this proves nothing",
        target->version_text, wording_counted((int64_t)total->rate.trials, "trial").text,
        wording_counted((int64_t)total->rate.checks, "check").text,
        wording_seconds((double)total->rate.elapsed / SECOND).text);
    if (total->rate.runs > 1) {
        g_autofree char *rate = measurement_text(&total->rate);
        g_string_append_printf(text, "Hit rate: %s.\n", rate);
    }
    status_print(stdout, text->str);
}

static void print_json(const replay_result *total, const jdk *target) {
    json_auto_t *value = json_pack("{s:s,s:b,s:b}", "jdk", target->version_text, "reproduced",
                                   total->rate.hits > 0, "reached", total->rate.reached);
    json_object_update_new(value, measurement_describe(&total->rate));
    json_object_set(value, "finding", total->finding == NULL ? json_null() : total->finding);
    cli_print_json(value);
    (void)fflush(stdout);
}

int command_replay(char **argv, GError **error) {
    jvm_options given = {0};
    char *runs_given = NULL;
    gboolean hold = false;
    gboolean core = false;
    const GOptionEntry entries[] = {
        JVM_OPTION_ENTRIES(given, "How long each run may try (5s)"),
        {"runs", 0, 0, G_OPTION_ARG_STRING, (void *)&runs_given,
         "Try this often, and give the hit rate", "N"},
        {"hold", 0, 0, G_OPTION_ARG_NONE, &hold, "Keep the failed JVM alive, for a debugger", NULL},
        {"core", 0, 0, G_OPTION_ARG_NONE, &core, "Have the failed JVM dump core", NULL},
        G_OPTION_ENTRY_NULL,
    };
    command_line line;
    jvm_setup setup;
    plan wanted;
    uint64_t runs = 1;
    if (!cli_parse(argv, entries, 1, 1, &line, error) ||
        !option_number("--runs", runs_given, 1, MAX_RUNS, &runs, error) ||
        !jvm_options_apply(&given, "5s", 1, &setup, error) ||
        !option_finding(line.arguments[0], &setup, &wanted, error)) {
        return STATUS_USAGE;
    }
    jdk *target = setup.jdks->pdata[0];
    if (!check_can_run(target, &wanted, error)) {
        return STATUS_FAULT;
    }
    setup.runner.extras.stop_on_crash = hold || core;
    setup.runner.folder = core ? "." : NULL;
    g_autoptr(runner) in = runner_new(target, &setup.runner, fresh_seed());
    replay_result total = {0};
    if (!repeat(in, &wanted, setup.duration, runs, hold || core, &total, error)) {
        return STATUS_FAULT;
    }
    (line.json ? print_json : print_text)(&total, target);
    json_decref(total.finding);
    if (total.rate.hits > 0 && hold) {
        hold_jvm(in->jvm);
    }
    if (total.rate.hits > 0 && core) {
        dump_core(in->jvm);
    }
    return total.rate.hits > 0 ? STATUS_FOUND : total.rate.reached ? STATUS_CLEAN : STATUS_FAULT;
}
