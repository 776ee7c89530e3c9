#include "fuzz/amplify/runner.h"

#include "fuzz/amplify/tables.h"
#include "fuzz/amplify/verdict.h"
#include "fuzz/base/duration.h"
#include "fuzz/base/resources.h"
#include "fuzz/jvm/janitor.h"
#include "fuzz/launcher/listener.h"
#include "fuzz/launcher/warden.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 50,
    MAX_KEPT_LOGS = 64,
};

struct runner {
    char **command;
    char **environment;
    bool checks_pauses;
    int64_t deadline;
    bool (*interrupted)(void);
    table_server *tables;
    char *log;
    char *hs_err;
    GHashTable *kept_logs; // by interned signature
    bool has_run;
    GError *error;
};

static char *scratch_path(const char *name) {
    return g_build_filename(janitor_folder(), name, NULL);
}

// Hundreds of crashes must not litter the user's folder with reports.
static char **environment_with_agent(const char *hs_err) {
    g_autofree char *library = resource_path("libamplify.so");
    g_autofree char *agent = g_strdup_printf("-agentpath:%s=%s", library, janitor_folder());
    g_autofree char *report = g_strconcat("-XX:ErrorFile=", hs_err, NULL);
    return listener_environment(g_get_environ(), (const char *[]){agent, report, NULL});
}

runner *runner_open(char **command, bool checks_pauses, int64_t deadline, bool (*interrupted)(void),
                    GError **error) {
    table_server *tables = listener_check_command(command, error) && janitor_start(error)
                               ? tables_open(janitor_folder(), error)
                               : NULL;
    if (tables == NULL) {
        return NULL;
    }
    runner *self = g_new(runner, 1);
    *self = (runner){.command = command,
                     .checks_pauses = checks_pauses,
                     .deadline = deadline,
                     .interrupted = interrupted,
                     .tables = tables,
                     .log = scratch_path("output.log"),
                     .hs_err = scratch_path("hs_err.log"),
                     .kept_logs = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    self->environment = environment_with_agent(self->hs_err);
    return self;
}

void runner_close(runner *self) {
    tables_close(self->tables);
    g_strfreev(self->environment);
    g_hash_table_unref(self->kept_logs);
    g_clear_error(&self->error);
    g_free(self->log);
    g_free(self->hs_err);
    g_free(self);
}

static bool must_stop(const runner *self) {
    return self->error != NULL || self->interrupted() || monotonic_now() >= self->deadline;
}

// True if the command ended by itself.
static bool attend(runner *self, const warden *guard, int64_t limit) {
    for (int64_t start = monotonic_now(); !must_stop(self) && monotonic_now() - start < limit;) {
        struct pollfd events[] = {{.fd = guard->link, .events = POLLIN},
                                  {.fd = tables_socket(self->tables), .events = POLLIN}};
        poll(events, G_N_ELEMENTS(events), POLL_MILLISECONDS);
        if (events[0].revents != 0) {
            return true;
        }
        if (events[1].revents != 0) {
            tables_serve(self->tables, &self->error);
        }
    }
    return false;
}

static void keep_log(runner *self, const char *signature) {
    unsigned count = g_hash_table_size(self->kept_logs);
    if (!g_hash_table_contains(self->kept_logs, signature) && count < MAX_KEPT_LOGS) {
        g_hash_table_insert(self->kept_logs, (char *)signature,
                            g_strdup_printf("%s.%u", self->log, count));
    }
    if (runner_log_of(self, signature) != NULL) {
        (void)rename(self->log, runner_log_of(self, signature));
    }
}

// A command that can never work is refused at once, and not after the whole duration.
static bool check_first_run(runner *self, const run_result *result) {
    self->has_run = true;
    if (result->signature != NULL && tables_libjvm(self->tables) == NULL) {
        return fail_usage(&self->error,
                          "the command failed before it started a test JVM (%s); check that it "
                          "works by itself",
                          result->signature);
    }
    return tables_check_run(self->tables, &self->error);
}

static bool run_once(runner *self, int64_t limit, run_result *result) {
    if (must_stop(self)) {
        return false;
    }
    run_remains remains = {.log = self->log, .hs_err = self->hs_err};
    clock_gettime(CLOCK_REALTIME_COARSE, &remains.started); // the clock that dates files
    unlink(self->hs_err);
    unlink(self->log);
    int output = open(self->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (output < 0) {
        return fail_fault(&self->error, "cannot write '%s': %s", self->log, g_strerror(errno));
    }
    int64_t start = monotonic_now();
    warden guard;
    bool started = warden_start(&guard, self->command, self->environment, output, &self->error);
    close(output);
    if (!started) {
        return false;
    }
    bool ended = attend(self, &guard, limit);
    int status = warden_finish(&guard);
    if (!ended && must_stop(self)) {
        return false;
    }
    *result = (run_result){.time = monotonic_now() - start};
    tables_count(self->tables, result);
    remains.status = ended ? status : STATUS_KILLED;
    remains.libjvm = tables_libjvm(self->tables);
    verdict_of_run(&remains, result);
    if (result->signature != NULL) {
        keep_log(self, result->signature);
    }
    return (self->has_run || check_first_run(self, result)) &&
           (!self->checks_pauses || tables_check_pauses(self->tables, &self->error));
}

static bool run(void *context, const pause_set *pauses, int64_t limit, run_result *result) {
    runner *self = context;
    tables_begin_run(self->tables, pauses, false);
    return run_once(self, limit, result);
}

static bool survey(void *context, int64_t limit, GArray *reached) {
    static const pause_set no_pauses;
    runner *self = context;
    tables_begin_run(self->tables, &no_pauses, true);
    run_result result;
    if (!run_once(self, limit, &result)) {
        return false;
    }
    tables_append_reached(self->tables, reached);
    return true;
}

static void say(void *, const char *news) {
    (void)fprintf(stderr, "%s\n", news);
}

experiment runner_experiment(runner *self) {
    return (experiment){self, run, survey, say};
}

bool runner_check(runner *self, GError **error) {
    if (self->error == NULL) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&self->error));
    return false;
}

const char *runner_log_of(const runner *self, const char *signature) {
    return g_hash_table_lookup(self->kept_logs, signature);
}
