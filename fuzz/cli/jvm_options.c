#include "fuzz/cli/jvm_options.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/absence.h"
#include "fuzz/diagnose/replay/source.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/report/describe/example.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/run/jvm/agents.h"
#include "fuzz/run/jvm/cleanup.h"
#include "fuzz/run/launcher/listener.h"

#include <inttypes.h>
#include <string.h>

bool option_switch(const char *name, const char *value, bool *on, GError **error) {
    *on = g_strcmp0(value, "off") != 0;
    return value == NULL || !*on || g_str_equal(value, "on") ||
           fail_usage(error, "%s is '%s'; give on or off", name, value);
}

bool option_number(const char *name, const char *value, uint64_t least, uint64_t most,
                   uint64_t *number, GError **error) {
    return value == NULL || g_ascii_string_to_unsigned(value, 10, least, most, number, NULL) ||
           fail_usage(error, "%s is '%s'; give a whole number from %" PRIu64 " to %" PRIu64, name,
                      value, least, most);
}

uint64_t fresh_seed(void) {
    return (uint64_t)g_random_int() << 31 ^ g_random_int();
}

static bool apply_pauses(const char *option, runner_options *options, GError **error) {
    options->pauses = option == NULL || g_str_equal(option, "on");
    options->watches_all = g_strcmp0(option, "all") == 0;
    options->watches = options->pauses || options->watches_all || g_str_equal(option, "watch");
    return options->watches || g_str_equal(option, "off") ||
           fail_usage(error, "--pauses is '%s'; give on, off, watch or all", option);
}

static bool apply_scenario(const char *option, launch_extras *extras, GError **error) {
    const char *colon = strrchr(option, ':');
    if (colon == NULL || colon == option || colon[1] == '\0') {
        return fail_usage(
            error, "--scenario is '%s'; give CLASSPATH:CLASS, such as work.jar:com.example.Work",
            option);
    }
    g_autofree char *path = g_strndup(option, (gsize)(colon - option));
    g_auto(GStrv) entries = g_strsplit(path, ":", 0);
    for (char **entry = entries; *entry != NULL; entry++) {
        g_autofree char *given = *entry;
        *entry = g_canonicalize_filename(given, NULL);
        g_autofree char *file = g_strndup(*entry, strlen(*entry) - g_str_has_suffix(*entry, "/*"));
        if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
            return fail_usage(
                error, "--scenario names '%s', which does not exist; give the class path of %s",
                given, colon + 1);
        }
    }
    extras->scenario_path = g_strjoinv(":", entries);
    extras->scenario_class = g_strdup(colon + 1);
    return true;
}

// A bare name that is no file is that of one of the JDK's own agents.
static bool apply_agents(char **agents, GError **error) {
    for (char **agent = agents; agent != NULL && *agent != NULL; agent++) {
        g_autofree char *path = agents_path(*agent);
        if (agent - agents == MAX_AGENTS || strlen(*agent) >= PATH_MAX / 2) {
            return fail_usage(error, "--agent may be given %d times, with %d bytes each",
                              MAX_AGENTS, PATH_MAX / 2 - 1);
        }
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *whole = g_canonicalize_filename(path, NULL);
            g_autofree char *given = *agent;
            *agent = g_strconcat(whole, given + strlen(path), NULL);
        } else if (*path == '\0' || strpbrk(path, "/.") != NULL) {
            return fail_usage(
                error, "--agent names '%s', which is no file; give a library or a jar", path);
        }
    }
    return true;
}

bool jvm_options_parse(char **argv, const GOptionEntry *entries, jvm_options *given,
                       command_line *line, GError **error) {
    for (char **word = argv; *word != NULL; word++) {
        if (g_str_equal(*word, "--")) {
            *word = NULL;
            given->command = word + 1;
            break;
        }
    }
    return cli_parse(argv, entries, 1, 1, line, error) &&
           (given->command == NULL || given->command[0] != NULL ||
            fail_usage(error, "no command follows --; give one, such as java -jar app.jar")) &&
           (given->command == NULL || given->scenario == NULL ||
            fail_usage(error, "--scenario and a command both give the threads; drop one"));
}

static bool open_jdks(char **homes, unsigned most, jvm_setup *setup, GError **error) {
    const launch_extras *extras = &setup->runner.extras;
    g_autofree char *of_command = NULL;
    if (homes == NULL && extras->command != NULL &&
        (!listener_check_command(extras->command, error) ||
         (of_command = command_find_jdk(extras, cli_interrupted, error)) == NULL)) {
        return false;
    }
    unsigned count = homes == NULL ? 1 : g_strv_length(homes);
    if (count > most) {
        return fail_usage(error, "--jdk is given %u times; this command takes %u", count, most);
    }
    for (unsigned i = 0; i < count; i++) {
        jdk *opened = jdk_open(homes == NULL ? of_command : homes[i], "--jdk", error);
        if (opened == NULL) {
            return false;
        }
        opened->agents = extras->agents;
        g_ptr_array_add(setup->jdks, opened);
    }
    return true;
}

bool jvm_options_apply(const jvm_options *given, const char *usual_duration, unsigned most_jdks,
                       jvm_setup *setup, GError **error) {
    *setup = (jvm_setup){.jdks = g_ptr_array_new_with_free_func((GDestroyNotify)jdk_free),
                         .runner = {.extras = {.jvm_arguments = given->jvm_arguments,
                                               .agents = given->agents,
                                               .command = given->command,
                                               .chooses_jdk = given->jdks != NULL},
                                    .interrupted = cli_interrupted}};
    for (char **word = given->jvm_arguments; word != NULL && *word != NULL; word++) {
        if (**word != '-') {
            return fail_usage(error, "--jvm-arg is '%s'; give one flag of the JVM, such as -Xss2m",
                              *word);
        }
    }
    if (!duration_parse(given->duration != NULL ? given->duration : usual_duration,
                        &setup->duration, error)) {
        g_prefix_error(error, "--duration: ");
        return false;
    }
    cli_catch_interrupts();
    return (setup->duration > 0 ||
            fail_usage(error, "--duration is '%s'; give a longer one", given->duration)) &&
           apply_pauses(given->pauses, &setup->runner, error) &&
           (given->scenario == NULL ||
            apply_scenario(given->scenario, &setup->runner.extras, error)) &&
           apply_agents(given->agents, error) && cleanup_start(error) &&
           open_jdks(given->jdks, most_jdks, setup, error);
}

// A folder may come from a stranger, so its options are never applied unasked.
static json_t *lacking_options(const char *argument, const plan *wanted,
                               const launch_extras *extras) {
    g_autoptr(GPtrArray) given = example_replay_arguments(extras);
    g_autoptr(finding) stored = finding_beside(argument);
    json_t *lacking = json_array();
    for (guint i = 0; stored != NULL && i < stored->replay_arguments->len; i++) {
        const char *text = stored->replay_arguments->pdata[i];
        if (g_str_equal(text, "--")) {
            break;
        }
        // A scenario or an agent may have moved, and the plan itself demands a scenario.
        if (!g_ptr_array_find_with_equal_func(given, text, g_str_equal, NULL) &&
            !g_str_has_prefix(text, "--scenario") &&
            !(g_str_has_prefix(text, "--agent") && extras->agents != NULL)) {
            json_array_append_new(lacking, json_string(text));
        }
    }
    char **const values[] = {[GIVEN_AGENT] = extras->agents,
                             [GIVEN_JVM_ARG] = extras->jvm_arguments};
    for (unsigned i = 0; stored == NULL && i < G_N_ELEMENTS(values); i++) {
        if ((wanted->given & bit(i)) && values[i] == NULL) {
            json_array_append_new(lacking, json_string(given_names[i]));
        }
    }
    return lacking;
}

json_t *option_doubts(const jvm_setup *setup, const runner *in, const plan *wanted,
                      const plan_course *course) {
    json_t *doubts = absence_doubts(in, wanted, course);
    FOR_ITEMS(option, setup->lacking) {
        json_array_append_new(
            doubts, json_sprintf("it was found with %s, which was not given", value_text(option)));
    }
    return doubts;
}

bool option_fail_absent(const jvm_setup *setup, const runner *in, const plan *wanted,
                        const plan_course *course, const char *verb, GError **error) {
    json_auto_t *doubts = option_doubts(setup, in, wanted, course);
    g_autofree char *reasons = value_join(doubts, "; ");
    return fail_fault(
        error, "the finding does not come back on JDK %s, so there is nothing to %s; %s%s",
        in->jdk->version_text, verb,
        *reasons == '\0' ? "give --jdk the one that showed it" : "that proves nothing, as ",
        reasons);
}

bool option_finding(const char *argument, jvm_setup *setup, plan *result, GError **error) {
    if (!finding_load(argument, result, error)) {
        return false;
    }
    setup->lacking = lacking_options(argument, result, &setup->runner.extras);
    if (plan_runs_program(result) != (setup->runner.extras.command != NULL)) {
        return fail_usage(
            error, plan_runs_program(result)
                       ? "this plan ran in its finder's own program; give the same command after --"
                       : "this plan runs the harness's own workers; drop the command");
    }
    for (uint32_t i = 0; i < result->worker_count; i++) {
        if ((result->workers[i].behaviours & DOES(SCENARIO)) &&
            setup->runner.extras.scenario_path == NULL) {
            return fail_usage(error, "this plan runs a scenario of its finder's own; give the same "
                                     "--scenario CLASSPATH:CLASS");
        }
    }
    return true;
}

bool check_can_run(jdk *target, const plan *wanted, GError **error) {
    g_autofree char *obstacle = jdk_cannot_run(target, wanted);
    return obstacle == NULL ||
           fail_fault(error, "the plan cannot reach its check here, because %s; give --jdk another",
                      obstacle);
}
