#include "fuzz/cli/jvm_options.h"

#include "fuzz/base/duration.h"
#include "fuzz/explain/example.h"
#include "fuzz/findings/values.h"
#include "fuzz/jvm/janitor.h"
#include "fuzz/replay/absence.h"
#include "fuzz/replay/source.h"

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
            error, "--scenario is '%s'; give JAR:CLASS, such as work.jar:com.example.Work", option);
    }
    g_autofree char *jar = g_strndup(option, (gsize)(colon - option));
    extras->scenario_jar = g_canonicalize_filename(jar, NULL);
    extras->scenario_class = g_strdup(colon + 1);
    return g_file_test(jar, G_FILE_TEST_EXISTS) ||
           fail_usage(error,
                      "--scenario names '%s', which does not exist; give the jar that holds %s",
                      jar, colon + 1);
}

static bool open_jdks(char **homes, unsigned most, GPtrArray *jdks, GError **error) {
    unsigned count = homes == NULL ? 1 : g_strv_length(homes);
    if (count > most) {
        return fail_usage(error, "--jdk is given %u times; this command takes %u", count, most);
    }
    for (unsigned i = 0; i < count; i++) {
        jdk *opened = jdk_open(homes == NULL ? NULL : homes[i], "--jdk", error);
        if (opened == NULL) {
            return false;
        }
        g_ptr_array_add(jdks, opened);
    }
    return true;
}

bool jvm_options_apply(const jvm_options *given, const char *usual_duration, unsigned most_jdks,
                       jvm_setup *setup, GError **error) {
    *setup = (jvm_setup){
        .jdks = g_ptr_array_new_with_free_func((GDestroyNotify)jdk_free),
        .runner = {.extras.jvm_arguments = given->jvm_arguments, .interrupted = cli_interrupted}};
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
           open_jdks(given->jdks, most_jdks, setup->jdks, error) && janitor_start(error);
}

// A folder may come from a stranger, so its options are never applied unasked.
static json_t *lacking_options(const char *argument, const launch_extras *extras) {
    json_auto_t *given = example_replay_arguments(extras);
    json_auto_t *needed = finding_arguments(argument);
    json_t *lacking = json_array();
    FOR_ITEMS(option, needed) {
        // A scenario may have moved, and the plan itself demands one.
        if (!value_is_in(given, option) && !g_str_has_prefix(value_text(option), "--scenario")) {
            json_array_append(lacking, option);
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
    setup->lacking = lacking_options(argument, &setup->runner.extras);
    for (uint32_t i = 0; i < result->worker_count; i++) {
        if ((result->workers[i].behaviours & DOES(SCENARIO)) &&
            setup->runner.extras.scenario_jar == NULL) {
            return fail_usage(error, "this plan runs a scenario of its finder's own; give the same "
                                     "--scenario JAR:CLASS");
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
