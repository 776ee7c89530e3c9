#include "fuzz/diagnose/amplify/verdict.h"

#include "fuzz/diagnose/triage/triage.h"
#include "fuzz/judge/crash/signature.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    JTREG_PASSED = 95, // of a test's JVM, as in the rerun script of a .jtr file
    TAIL_SIZE = 4096,
};

static char *read_tail(const char *path) {
    char *tail = g_malloc0(TAIL_SIZE + 1);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        off_t size = lseek(file, 0, SEEK_END);
        (void)!pread(file, tail, TAIL_SIZE, MAX(size - TAIL_SIZE, 0));
        close(file);
    }
    return g_strchomp(tail);
}

static void append_file(const char *log, const char *path) {
    int from = open(path, O_RDONLY | O_CLOEXEC);
    int to = open(log, O_WRONLY | O_CLOEXEC);
    bool ready = from >= 0 && to >= 0 && lseek(to, 0, SEEK_END) >= 0;
    while (ready && sendfile(to, from, NULL, INT32_MAX) > 0) {
    }
    close(to);
    close(from);
}

// A work folder also holds the results of other tests and earlier runs.
static void add_fresh_results(GPtrArray *paths, const char *folder, struct timespec since) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) != 0) {
            continue;
        }
        struct timespec changed = status.st_mtim;
        if (S_ISDIR(status.st_mode)) {
            add_fresh_results(paths, path, since);
        } else if (g_str_has_suffix(name, ".jtr") &&
                   (changed.tv_sec != since.tv_sec ? changed.tv_sec > since.tv_sec
                                                   : changed.tv_nsec >= since.tv_nsec)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
}

// The most telling first: by default jtreg prints only that some test failed.
static GPtrArray *evidence_of(const run_remains *run, const char *tail) {
    static const char work_folder[] = "\nResults written to ";
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(run->hs_err, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(paths, g_strdup(run->hs_err));
    }
    const char *mention = strstr(tail, work_folder);
    if (mention != NULL) {
        mention += strlen(work_folder);
        g_autofree char *folder = g_strndup(mention, strcspn(mention, "\n"));
        add_fresh_results(paths, folder, run->started);
    }
    return paths;
}

static bool read_failure(const char *path, const char *libjvm, run_result *result) {
    g_autoptr(triage) reader = triage_new();
    reader->libjvm = libjvm;
    triage_read_path(reader, path, NULL);
    triage_finish(reader);
    if (reader->groups->len == 0) {
        return false;
    }
    const failure *first = ((failure_group *)g_ptr_array_index(reader->groups, 0))->first;
    result->signature = g_intern_string(first->signature);
    result->is_timeout = g_str_equal(first->diagnosis->kind, "timeout") ||
                         g_str_equal(first->diagnosis->kind, "hang");
    return true;
}

static const char *signature_of_last_words(int status, const char *tail) {
    const char *line_break = strrchr(tail, '\n');
    const char *last_line = line_break == NULL ? tail : line_break + 1;
    g_autoptr(GString) signature = g_string_new(NULL);
    g_string_printf(signature, "exit-status/%d", status);
    if (strstr(last_line, "JAVA_TOOL_OPTIONS") == NULL) { // the JVM's notice of our agent
        signature_add_words(signature, last_line);
    }
    return g_intern_string(signature->str);
}

void verdict_of_run(const run_remains *run, run_result *result) {
    if (run->status == 0 || run->status == JTREG_PASSED) {
        return;
    }
    if (run->status == STATUS_KILLED) {
        result->signature = g_intern_string("timeout/never-ended");
        result->is_timeout = true;
        return;
    }
    g_autofree char *tail = read_tail(run->log);
    g_autoptr(GPtrArray) evidence = evidence_of(run, tail);
    for (unsigned i = 0; i < evidence->len && result->signature == NULL; i++) {
        if (read_failure(g_ptr_array_index(evidence, i), run->libjvm, result)) {
            append_file(run->log, g_ptr_array_index(evidence, i));
        }
    }
    if (result->signature == NULL && !read_failure(run->log, run->libjvm, result)) {
        result->signature = signature_of_last_words(run->status, tail);
    }
    result->is_timeout |= g_regex_match_simple("timed?.?out|deadline|too.(slow|long|late)",
                                               result->signature, G_REGEX_CASELESS, 0);
}
