#include "fuzz/diagnose/amplify/test_runner.h"

#include "fuzz/base/duration.h"
#include "fuzz/base/resources.h"
#include "fuzz/base/text.h"
#include "fuzz/diagnose/amplify/jvms.h"
#include "fuzz/diagnose/amplify/tables.h"
#include "fuzz/diagnose/amplify/verdict.h"
#include "fuzz/diagnose/amplify/witness.h"
#include "fuzz/run/jvm/cleanup.h"
#include "fuzz/run/launcher/listener.h"
#include "fuzz/run/launcher/subreaper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    POLL_MILLISECONDS = 50,
    MAX_KEPT_LOGS = 64,
    MOST_SURVEYS = 3,
};

// One run at a time, in a folder of its own.
typedef struct {
    char *folder;
    char *log;
    char *hs_err;
    table_server *tables;
    test_run *run; // NULL while it is free
    run_purpose purpose;
    subreaper guard;
    int64_t began;
    struct timespec date;
} job;

struct test_runner {
    test_runner_settings settings;
    GStrv command;
    GPtrArray *kinds;
    job jobs[MOST_AT_ONCE];
    GHashTable *kept_logs; // by interned signature
    unsigned width;        // jobs in use
    bool has_run;
    GError *error;
};

// A command names its JDK by a path to the launcher, or in an option of jtreg's.
static GStrv command_for(char **command, const char *jdk) {
    GStrv words = g_strdupv(command);
    for (char **word = words; jdk != NULL && *word != NULL; word++) {
        g_autofree char *launcher = g_build_filename(jdk, "bin/java", NULL);
        g_autofree char *option = g_strconcat("-jdk:", jdk, NULL);
        if (g_str_has_suffix(*word, "/bin/java") || (word == words && g_str_equal(*word, "java"))) {
            text_set(word, launcher);
        } else if (g_str_has_prefix(*word, "-jdk:") || g_str_has_prefix(*word, "-testjdk:")) {
            text_set(word, option);
        }
    }
    return words;
}

// Hundreds of crashes must not litter the user's folder with reports.
static GStrv environment_for(const test_runner *self, const job *each) {
    g_autofree char *library = resource_path("libamplify.so");
    g_autofree char *agent = g_strdup_printf("-agentpath:%s=%s", library, each->folder);
    g_autofree char *report = g_strconcat("-XX:ErrorFile=", each->hs_err, NULL);
    g_autofree char *log = witness_log_flag(each->folder);
    const char *flags[] = {agent,
                           report,
                           each->purpose == TO_WITNESS ? "-XX:+UnlockDiagnosticVMOptions" : NULL,
                           log,
                           "-XX:+LogVMOutput",
                           "-XX:-DisplayVMOutput",
                           NULL};
    return listener_choose_jdk(listener_environment(g_get_environ(), flags), self->settings.jdk);
}

test_runner *test_runner_open(test_runner_settings settings, GError **error) {
    static unsigned serial;
    g_autoptr(test_runner) self = g_new(test_runner, 1);
    *self = (test_runner){.settings = settings,
                          .command = command_for(settings.command, settings.jdk),
                          .kinds = jvms_new(),
                          .width = settings.jobs,
                          .kept_logs = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (!listener_check_command(self->command, error) || !cleanup_start(error)) {
        return NULL;
    }
    for (job *each = self->jobs; each < self->jobs + settings.jobs; each++) {
        each->folder = g_strdup_printf("%s/job%u", cleanup_folder(), serial++);
        each->log = g_build_filename(each->folder, "output.log", NULL);
        each->hs_err = g_build_filename(each->folder, "hs_err.log", NULL);
        mkdir(each->folder, S_IRWXU);
        each->tables = tables_open(each->folder, self->kinds, error);
        if (each->tables == NULL) {
            return NULL;
        }
    }
    return g_steal_pointer(&self);
}

void test_runner_close(test_runner *self) {
    for (job *each = self->jobs; each < self->jobs + self->settings.jobs; each++) {
        g_clear_pointer(&each->tables, tables_close);
        g_free(each->folder);
        g_free(each->log);
        g_free(each->hs_err);
    }
    g_strfreev(self->command);
    g_ptr_array_unref(self->kinds);
    g_hash_table_unref(self->kept_logs);
    g_clear_error(&self->error);
    g_free(self);
}

static bool must_stop(const test_runner *self) {
    return self->error != NULL || self->settings.interrupted() ||
           monotonic_now() >= self->settings.deadline;
}

static void begin(test_runner *self, job *each, test_run *run, run_purpose purpose) {
    each->purpose = purpose;
    tables_begin_run(each->tables, run->pauses, purpose);
    clock_gettime(CLOCK_REALTIME_COARSE, &each->date); // the clock that dates files
    unlink(each->hs_err);
    unlink(each->log);
    int output = open(each->log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (output < 0) {
        fail_fault(&self->error, "cannot write '%s': %s", each->log, g_strerror(errno));
        return;
    }
    g_auto(GStrv) environment = environment_for(self, each);
    each->began = monotonic_now();
    each->run = subreaper_start(&each->guard, self->command, environment, output, &self->error)
                    ? run
                    : NULL;
    close(output);
}

static void keep_log(test_runner *self, const job *each, const char *signature) {
    unsigned count = g_hash_table_size(self->kept_logs);
    if (!g_hash_table_contains(self->kept_logs, signature) && count < MAX_KEPT_LOGS) {
        g_hash_table_insert(self->kept_logs, (char *)signature,
                            g_strdup_printf("%s.%u", each->log, count));
    }
    if (test_runner_log_of(self, signature) != NULL) {
        (void)rename(each->log, test_runner_log_of(self, signature));
    }
}

// A command that can never work is refused at once, and not after the whole duration.
static bool check_first_run(test_runner *self, const job *each, const run_result *result) {
    self->has_run = true;
    if (result->signature != NULL && tables_libjvm(each->tables) == NULL) {
        return fail_usage(&self->error,
                          "the command failed before it started a test JVM (%s); check that it "
                          "works by itself",
                          result->signature);
    }
    tables_learn_libraries(each->tables);
    return tables_check_run(each->tables, &self->error);
}

static void finish(test_runner *self, job *each, bool has_ended) {
    int status = subreaper_finish(&each->guard);
    run_result *result = &g_steal_pointer(&each->run)->result;
    *result = (run_result){.time = monotonic_now() - each->began};
    if (self->error != NULL || (!has_ended && must_stop(self))) {
        return;
    }
    tables_count(each->tables, result);
    verdict_of_run(&(run_remains){.status = has_ended ? status : STATUS_KILLED,
                                  .log = each->log,
                                  .hs_err = each->hs_err,
                                  .libjvm = tables_libjvm(each->tables),
                                  .started = each->date},
                   result);
    if (result->signature != NULL && each->purpose == TO_TEST) {
        keep_log(self, each, result->signature);
    }
    if ((self->has_run || check_first_run(self, each, result)) && self->settings.checks_pauses) {
        tables_check_pauses(each->tables, &self->error);
    }
}

// Returns how many runs go on. `is_whole` turns false if one is abandoned.
static unsigned attend(test_runner *self, int64_t limit, bool *is_whole) {
    struct pollfd events[MOST_AT_ONCE][2];
    for (unsigned i = 0; i < self->settings.jobs; i++) {
        const job *each = &self->jobs[i];
        events[i][0] =
            (struct pollfd){.fd = each->run == NULL ? -1 : each->guard.link, .events = POLLIN};
        events[i][1] = (struct pollfd){.fd = each->run == NULL ? -1 : tables_socket(each->tables),
                                       .events = POLLIN};
    }
    poll(events[0], 2 * (nfds_t)self->settings.jobs, POLL_MILLISECONDS);
    unsigned running = 0;
    for (unsigned i = 0; i < self->settings.jobs; i++) {
        job *each = &self->jobs[i];
        bool has_ended = events[i][0].revents != 0;
        if (each->run != NULL &&
            (has_ended || must_stop(self) || monotonic_now() - each->began >= limit)) {
            finish(self, each, has_ended);
            *is_whole &= has_ended || !must_stop(self);
        } else if (events[i][1].revents != 0) {
            tables_serve(each->tables, &self->error);
        }
        running += each->run != NULL;
    }
    return running;
}

static bool run_all(test_runner *self, test_run *runs, unsigned count, run_purpose purpose,
                    int64_t limit) {
    bool is_whole = true;
    unsigned next = 0;
    for (unsigned running = 0; running > 0 || (next < count && !must_stop(self));) {
        for (unsigned i = 0; i < self->width && next < count && !must_stop(self); i++) {
            if (self->jobs[i].run == NULL) {
                begin(self, &self->jobs[i], &runs[next++], purpose);
            }
        }
        running = attend(self, limit, &is_whole);
    }
    return is_whole && next == count && self->error == NULL;
}

static bool run(void *context, test_run *runs, unsigned count, int64_t limit) {
    return run_all(context, runs, count, TO_TEST, limit);
}

// Breakpoints make the VM run code of its own, so Java is surveyed apart.
static bool survey(void *context, int64_t limit, GArray *reached) {
    static const pause_set no_pauses;
    test_runner *self = context;
    for (run_purpose purpose = TO_SURVEY_NATIVE_CODE; purpose <= TO_SURVEY_JAVA; purpose++) {
        test_run made = {.pauses = &no_pauses};
        // A run that fails stops short of some places.
        for (unsigned i = 0; i < MOST_SURVEYS && (i == 0 || (made.result.signature != NULL &&
                                                             made.result.time < limit));
             i++) {
            if (!run_all(self, &made, 1, purpose, limit)) {
                return false;
            }
        }
        tables_append_reached(self->jobs[0].tables, reached);
    }
    return true;
}

static bool witness_holds(void *context, const pause_set *pauses, int64_t limit,
                          GPtrArray *stacks) {
    test_runner *self = context;
    if (!run_all(self, &(test_run){.pauses = pauses}, 1, TO_WITNESS, limit)) {
        return false;
    }
    g_autoptr(GArray) witnesses = tables_witnesses(self->jobs[0].tables);
    witness_read_stacks(self->jobs[0].folder, witnesses, stacks);
    return true;
}

static void say(void *, const char *news) {
    (void)fprintf(stderr, "%s\n", news);
}

experiment test_runner_experiment(test_runner *self) {
    return (experiment){self, self->settings.jobs, run, survey, witness_holds, say};
}

void test_runner_limit_jobs(test_runner *self, unsigned jobs) {
    self->width = MIN(self->width, jobs);
}

bool test_runner_check(test_runner *self, GError **error) {
    if (self->error == NULL) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&self->error));
    return false;
}

const char *test_runner_libjvm(const test_runner *self, const char *jvm) {
    for (unsigned i = self->kinds->len; i-- > 0;) {
        const jvm_kind *kind = self->kinds->pdata[i];
        if (jvm == NULL || kind->name == jvm) {
            return kind->libjvm;
        }
    }
    return NULL;
}

const char *test_runner_log_of(const test_runner *self, const char *signature) {
    return g_hash_table_lookup(self->kept_logs, signature);
}
