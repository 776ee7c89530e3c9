#include "fuzz/base/duration.h"
#include "fuzz/base/text.h"
#include "fuzz/plan/format/context_text.h"
#include "fuzz/plan/format/migrate.h"
#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/plan/format/validate.h"

#include <string.h>

// The words of one line. After the first failure, every reader returns a harmless value.
typedef struct {
    char *rest;
    GError *failure;
} words;

static const char blanks[] = " \t";

static bool at_end(words *line) {
    line->rest += strspn(line->rest, blanks);
    return *line->rest == '\0' || *line->rest == '#' || line->failure != NULL;
}

static GError **failure_of(words *line) {
    return line->failure == NULL ? &line->failure : NULL;
}

static char *take(words *line, const char *what) {
    if (at_end(line)) {
        fail_usage(failure_of(line), "%s is missing", what);
        return line->rest + strlen(line->rest);
    }
    return strtok_r(line->rest, blanks, &line->rest);
}

static uint8_t as_choice(words *line, const char *word, const char *what,
                         const char *const *names) {
    for (size_t i = 0; names[i] != NULL; i++) {
        if (g_str_equal(word, names[i])) {
            return (uint8_t)i;
        }
    }
    g_autofree char *choices = g_strjoinv(", ", (char **)names);
    fail_usage(failure_of(line), "'%.80s' is not %s; use one of %s", word, what, choices);
    return 0;
}

static uint32_t as_number(words *line, const char *word, uint32_t least, uint32_t most) {
    guint64 number = least;
    if (!g_ascii_string_to_unsigned(word, 10, least, most, &number, NULL)) {
        fail_usage(failure_of(line), "'%.80s' is not a number from %u to %u", word, least, most);
    }
    return (uint32_t)number;
}

static uint8_t take_choice(words *line, const char *what, const char *const *names) {
    return as_choice(line, take(line, what), what, names);
}

static int64_t take_time(words *line, int64_t most) {
    const char *word = take(line, "a duration");
    int64_t time = 0;
    if (duration_parse(word, &time, failure_of(line)) && time > most) {
        fail_usage(failure_of(line), "'%s' is too long here; the limit is %dms", word,
                   (int)(most / MILLISECOND));
    }
    return time;
}

static uint64_t take_set(words *line, const char *what, const char *const *names) {
    uint64_t set = 0;
    while (!at_end(line)) {
        set |= bit(take_choice(line, what, names));
    }
    return set;
}

// Takes KEY=VALUE and returns the index of the key.
static uint8_t take_setting(words *line, const char *const *keys, char **value) {
    char *key = take(line, "a setting");
    *value = key + strcspn(key, "=");
    if (**value == '=') {
        *(*value)++ = '\0';
    }
    return as_choice(line, key, "a setting of this line", keys);
}

// Names are printed and handed on, so they hold only what a shell word and a C string can.
static void take_name(words *line, const char *what, char *name, size_t size) {
    const char *word = take(line, what);
    if (g_strlcpy(name, word, size) >= size) {
        fail_usage(failure_of(line), "%s is longer than %zu characters", what, size - 1);
    }
    for (const char *c = word; *c != '\0'; c++) {
        if (!g_ascii_isgraph(*c)) {
            fail_usage(failure_of(line), "%s has a character that is not printable ASCII", what);
        }
    }
}

static bool has_room(words *line, uint32_t count, uint32_t limit, const char *what) {
    return count < limit || fail_usage(failure_of(line), "a plan has at most %u %s", limit, what);
}

static void parse_jvm(words *line, jvm_settings *jvm) {
    enum {
        MODE,
        COLLECTOR,
        CARRIERS,
        CORES,
        RESERVE,
        LOAD
    };
    static const char *const keys[] = {"mode",    "collector", "carriers", "cores",
                                       "reserve", "load",      NULL};
    for (char *value = NULL; !at_end(line);) {
        switch (take_setting(line, keys, &value)) {
        case MODE:
            jvm->mode = as_choice(line, value, "a mode", mode_names);
            break;
        case COLLECTOR:
            jvm->collector = as_choice(line, value, "a collector", collector_names);
            break;
        case CARRIERS:
            jvm->carriers = (uint8_t)as_number(line, value, 1, MAX_PARALLELISM);
            break;
        case CORES:
            jvm->cores = (uint16_t)as_number(line, value, 1, 1);
            break;
        case RESERVE:
            jvm->reserve = (uint16_t)as_number(line, value, 0, MAX_RESERVE);
            break;
        default:
            jvm->load = as_choice(line, value, "a way to load", load_names);
        }
    }
}

static void parse_worker(words *line, uint32_t index, plan_worker *worker) {
    enum {
        DOES,
        BEGINS,
        LAPS,
        SEED
    };
    static const char *const keys[] = {"does", "begins", "laps", "seed", NULL};
    const char *name = take(line, "the worker's name");
    if (!g_str_equal(name, thread_names[index])) {
        fail_usage(failure_of(line), "this worker must be named %s, not '%.80s'",
                   thread_names[index], name);
    }
    worker->is_virtual = take_choice(line, "a kind of thread", kind_names);
    for (char *value = NULL; !at_end(line);) {
        switch (take_setting(line, keys, &value)) {
        case DOES:
            for (char *word = NULL; (word = strtok_r(value, ",", &value)) != NULL;) {
                worker->behaviours |= MEMBER(as_choice(line, word, "a behaviour", behaviour_names));
            }
            break;
        case BEGINS:
            worker->begins = as_choice(line, value, "a beginning", beginning_names);
            break;
        case LAPS:
            worker->laps = as_number(line, value, 0, INT32_MAX);
            break;
        default:
            worker->seed = as_number(line, value, 0, INT32_MAX);
        }
    }
}

static void parse_pause(words *line, plan_pause *pause) {
    enum {
        ONE_IN,
        NTH,
        ROLE,
        AFTER,
        UNTIL
    };
    static const char *const keys[] = {"one_in", "nth", "role", "after", "until", NULL};
    *pause = (plan_pause){.one_in = 1};
    take_name(line, "the function's name", pause->symbol, sizeof pause->symbol);
    pause->time = (uint32_t)take_time(line, MAX_STEP_TIME);
    for (char *value = NULL; !at_end(line);) {
        switch (take_setting(line, keys, &value)) {
        case ONE_IN:
            pause->one_in = as_number(line, value, 1, INT32_MAX);
            break;
        case NTH:
            pause->nth = as_number(line, value, 0, INT32_MAX);
            break;
        case ROLE:
            pause->role = as_choice(line, value, "a role", role_names);
            break;
        case AFTER:
            pause->after = (uint8_t)as_number(line, value, 0, MAX_PAUSES);
            break;
        default:
            as_choice(line, value, "something to wait for", (const char *[]){"operation", NULL});
            pause->until_operation = true;
        }
    }
}

static void parse_expectation(words *line, expectation *expect) {
    *expect = (expectation){0};
    take_name(line, "the signature", expect->signature, sizeof expect->signature);
    for (char *value = NULL; !at_end(line);) {
        bool lacks = take_setting(line, (const char *[]){"with", "without", NULL}, &value);
        context_parse(value, lacks ? &expect->without : &expect->with, failure_of(line));
    }
}

static void parse_script(words *line, script_kind kind, plan *result) {
    if (!has_room(line, result->script_count, MAX_SCRIPTS, "blocks")) {
        return;
    }
    plan_script *script = &result->scripts[result->script_count++];
    *script = (plan_script){.kind = (uint8_t)kind, .every = 1};
    if (kind == SCRIPT_CALLBACK) {
        script->event = take_choice(line, "an event", event_names);
        for (char *value = NULL; !at_end(line);) {
            take_setting(line, (const char *[]){"every", NULL}, &value);
            script->every = (uint16_t)as_number(line, value, 1, UINT16_MAX);
        }
    }
}

static void parse_step(words *line, const char *name, plan *result) {
    plan_step step = {.operation =
                          as_choice(line, name, "a keyword or an operation", operation_names),
                      .thread = THREAD_NONE};
    uint32_t traits = operation_rows[step.operation].traits;
    if (traits & TAKES_EVENT) {
        step.event = take_choice(line, "an event", event_names);
    }
    if (traits & (ON_THREAD | ON_ALL)) {
        step.thread = take_choice(line, "a thread", thread_names);
    }
    if (traits & TAKES_TIME) {
        step.value = (uint32_t)take_time(line, MAX_STEP_TIME);
    } else if (traits & TAKES_NUMBER) {
        step.value = as_number(line, take(line, "a number"), 0, UINT8_MAX);
    }
    if (result->script_count == 0) {
        fail_usage(failure_of(line), "%s must follow a 'setup', 'controller' or 'on' line", name);
        return;
    }
    plan_script *script = &result->scripts[result->script_count - 1];
    if (has_room(line, script->step_count, MAX_STEPS, "steps in a block") &&
        step_validate(&step, script->kind, result->worker_count, failure_of(line))) {
        script->steps[script->step_count++] = step;
    }
}

static void parse_statement(words *line, plan *result) {
    const char *keyword = take(line, "a keyword");
    if (g_str_equal(keyword, "jvm")) {
        parse_jvm(line, &result->jvm);
    } else if (g_str_equal(keyword, "flags")) {
        result->jvm.flags |= take_set(line, "a flag that a plan may carry", flag_names);
    } else if (g_str_equal(keyword, "capabilities")) {
        result->jvm.capabilities |= take_set(line, "a capability", capability_names);
    } else if (g_str_equal(keyword, "late_capabilities")) {
        result->jvm.late_capabilities |= take_set(line, "a capability", capability_names);
    } else if (g_str_equal(keyword, "given")) {
        result->given |= take_set(line, "an option that a plan cannot carry", given_names);
    } else if (g_str_equal(keyword, "rounds")) {
        result->rounds = as_number(line, take(line, "a number"), 1, MAX_ROUNDS);
    } else if (g_str_equal(keyword, "warmup")) {
        result->warmup_ms = (uint32_t)(take_time(line, 600 * SECOND) / MILLISECOND);
    } else if (g_str_equal(keyword, "wild")) {
        result->wild = true;
    } else if (g_str_equal(keyword, "exits")) {
        result->exits = true;
    } else if (g_str_equal(keyword, "expect")) {
        parse_expectation(line, &result->expect);
    } else if (g_str_equal(keyword, "worker")) {
        if (has_room(line, result->worker_count, MAX_WORKERS, "workers")) {
            parse_worker(line, result->worker_count, &result->workers[result->worker_count]);
            result->worker_count++;
        }
    } else if (g_str_equal(keyword, "pause")) {
        if (has_room(line, result->pause_count, MAX_PAUSES, "pauses")) {
            parse_pause(line, &result->pauses[result->pause_count++]);
        }
    } else if (g_str_equal(keyword, "setup")) {
        parse_script(line, SCRIPT_SETUP, result);
    } else if (g_str_equal(keyword, "controller")) {
        parse_script(line, SCRIPT_CONTROLLER, result);
    } else if (g_str_equal(keyword, "on")) {
        parse_script(line, SCRIPT_CALLBACK, result);
    } else {
        parse_step(line, keyword, result);
    }
}

// Returns the format.
static uint32_t parse_header(words *line) {
    if (!g_str_equal(take(line, "a keyword"), "plan")) {
        fail_usage(failure_of(line), "this is not a plan, which begins with 'plan %d'",
                   PLAN_FORMAT);
    }
    uint32_t format = as_number(line, take(line, "the format's number"), 1, INT32_MAX);
    if (format > PLAN_FORMAT) {
        fail_usage(failure_of(line), "plan format %u needs a newer jvmti-fuzz", format);
    }
    return format;
}

bool plan_parse(const char *text, plan *result, GError **error) {
    *result = (plan){.jvm = {.mode = MODE_TIERED, .carriers = USUAL_CARRIERS}, .rounds = 1};
    g_auto(GStrv) lines = g_regex_split_simple("\r\n?|\n", text, G_REGEX_RAW, 0);
    uint32_t format = 0;
    for (unsigned number = 1; lines[number - 1] != NULL; number++) {
        words line = {.rest = text_clean_line(lines[number - 1])};
        if (at_end(&line)) {
            continue;
        }
        if (format != 0) {
            parse_statement(&line, result);
        } else {
            format = parse_header(&line);
        }
        if (!at_end(&line)) {
            fail_usage(&line.failure, "'%.80s' is left over", line.rest);
        }
        if (line.failure != NULL) {
            g_propagate_prefixed_error(error, line.failure, "line %u: ", number);
            return false;
        }
    }
    if (format == 1) {
        migrate_expectation(&result->expect);
    }
    return format != 0 ? plan_validate(result, error) : fail_usage(error, "the plan is empty");
}

bool plan_read_file(const char *path, plan *result, GError **error) {
    g_autofree char *text = text_read_file(path, "plan", MAX_PLAN_TEXT, error);
    if (text == NULL) {
        return false;
    }
    if (!plan_parse(text, result, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    return true;
}

bool pause_parse(const char *line, plan_pause *pause, GError **error) {
    g_autofree char *copy = g_strdup(line);
    words remaining = {.rest = copy};
    parse_pause(&remaining, pause);
    if (remaining.failure != NULL) {
        g_propagate_error(error, remaining.failure);
        return false;
    }
    return true;
}
