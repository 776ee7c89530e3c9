#include "fuzz/report/findings/folder.h"

#include "fuzz/report/findings/builds.h"
#include "fuzz/report/findings/migrate.h"
#include "fuzz/report/findings/tally.h"
#include "fuzz/report/findings/values.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool has_entry(const char *path, const char *name, GFileTest kind) {
    g_autofree char *entry = g_build_filename(path, name, NULL);
    return g_file_test(entry, kind);
}

static bool check_format(const char *path, const json_t *file, int newest, GError **error) {
    if (field_number(file, "format") > newest) {
        return fail_usage(error,
                          "'%s' has format %g, and this jvmti-fuzz knows formats up to %d; use a "
                          "newer jvmti-fuzz or another folder",
                          path, field_number(file, "format"), newest);
    }
    return true;
}

// A damaged summary.json does no harm where the tallies that it comes from are there.
static bool recognise(const char *path, bool *is_ours, GError **error) {
    g_autofree char *file = g_build_filename(path, "summary.json", NULL);
    json_auto_t *summary = disk_read_json(file, NULL);
    *is_ours = (field_integer(summary, "format") > 0 && json_object_get(summary, "findings")) ||
               has_entry(path, "tallies", G_FILE_TEST_IS_DIR);
    return check_format(path, summary, SUMMARY_FORMAT, error);
}

// Loose files, such as the run's own log, may be there, as long as none would be overwritten.
static bool check_vacant(const char *path, GError **error) {
    const char *const ours[] = {"summary.json", "coverage.json", "report.html", "tallies",
                                "findings",     "corpus",        NULL};
    g_auto(GStrv) names = disk_list(path);
    for (char **name = names; *name != NULL; name++) {
        if (g_strv_contains(ours, *name) ||
            (has_entry(path, *name, G_FILE_TEST_IS_DIR) && !g_str_equal(*name, "lost+found"))) {
            return fail_usage(error,
                              "'%s' holds '%s' and is not an output folder of jvmti-fuzz; give "
                              "--out a new or empty folder",
                              path, *name);
        }
    }
    return true;
}

static json_t *read_tallies(const char *path, GError **error) {
    g_autofree char *folder = g_build_filename(path, "tallies", NULL);
    g_auto(GStrv) names = disk_list(folder);
    json_auto_t *tallies = json_object();
    for (char **name = names; *name != NULL; name++) {
        if (!g_str_has_suffix(*name, ".json")) {
            continue;
        }
        g_autofree char *file = g_build_filename(folder, *name, NULL);
        json_auto_t *tally = disk_read_json(file, error);
        if (tally == NULL || !check_format(path, tally, TALLY_FORMAT, error)) {
            return NULL;
        }
        migrate_tally(tally);
        json_object_set(tallies, *name, tally);
    }
    return json_incref(tallies);
}

json_t *folder_read_tallies(const char *path, GError **error) {
    bool is_ours = false;
    if (!recognise(path, &is_ours, error)) {
        return NULL;
    }
    if (!is_ours) {
        fail_usage(error, "'%s' %s; give a folder that 'jvmti-fuzz run --out' wrote", path,
                   access(path, R_OK) == 0 ? "is not an output folder"
                   : errno == ENOENT       ? "does not exist"
                                           : "cannot be read");
        return NULL;
    }
    return read_tallies(path, error);
}

static output_folder *folder_new(const char *path) {
    output_folder *self = g_new0(output_folder, 1);
    self->path = g_strdup(path);
    self->out.root = self->path;
    self->lock = -1;
    self->findings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)stored_free);
    return self;
}

void folder_free(output_folder *self) {
    if (self->lock >= 0) {
        close(self->lock);
    }
    g_hash_table_unref(self->findings);
    json_decref(self->coverage);
    json_decref(self->tallies);
    g_free(self->path);
    g_free(self);
}

static bool read_findings(output_folder *self, GError **error) {
    g_autofree char *folder = g_build_filename(self->path, "findings", NULL);
    g_auto(GStrv) ids = disk_list(folder);
    for (char **id = ids; *id != NULL; id++) {
        if (!has_entry(folder, *id, G_FILE_TEST_IS_DIR)) {
            continue;
        }
        stored_finding *stored = stored_read(self->path, *id, error);
        if (stored == NULL) {
            return false;
        }
        g_hash_table_replace(self->findings, stored->signature, stored);
    }
    return true;
}

static bool read_coverage(output_folder *self, GError **error) {
    g_autofree char *file = g_build_filename(self->path, "coverage.json", NULL);
    self->coverage = access(file, F_OK) == 0 ? disk_read_json(file, error) : json_object();
    return self->coverage != NULL;
}

output_folder *folder_read_without_tallies(const char *path, GError **error) {
    g_autoptr(output_folder) self = folder_new(path);
    return read_findings(self, error) && read_coverage(self, error) ? g_steal_pointer(&self) : NULL;
}

output_folder *folder_read(const char *path, GError **error) {
    json_auto_t *tallies = folder_read_tallies(path, error);
    output_folder *self = tallies == NULL ? NULL : folder_read_without_tallies(path, error);
    if (self != NULL) {
        self->tallies = json_incref(tallies);
    }
    return self;
}

// A POSIX record lock, unlike flock, is not passed on by fork, and works across NFS clients.
static bool take_lock(output_folder *self, GError **error) {
    g_autofree char *file = g_build_filename(self->path, ".lock", NULL);
    if (g_mkdir_with_parents(self->path, 0777) != 0 ||
        (self->lock = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666)) < 0) {
        return disk_fail(self->path, error);
    }
    struct flock whole = {.l_type = F_WRLCK};
    if (fcntl(self->lock, F_SETLK, &whole) == 0) {
        return true;
    }
    if (errno != EAGAIN && errno != EACCES) {
        return fail_usage(error, "cannot lock '%s': %s; choose a folder on another file system",
                          self->path, g_strerror(errno));
    }
    fcntl(self->lock, F_GETLK, &whole);
    return fail_usage(error, "'%s' is in use by process %d; wait for it, or give another --out",
                      self->path, whole.l_pid);
}

output_folder *folder_take(const char *path, GError **error) {
    g_autoptr(output_folder) self = folder_new(path);
    bool is_ours = false;
    if (!recognise(path, &is_ours, error) || !(is_ours || check_vacant(path, error)) ||
        !take_lock(self, error) || (self->tallies = read_tallies(path, error)) == NULL ||
        !read_findings(self, error) || !read_coverage(self, error)) {
        return NULL;
    }
    disk_sweep(&self->out);
    json_auto_t *sum = folder_sum(self, NULL);
    return folder_publish(self, sum, error) ? g_steal_pointer(&self) : NULL;
}

// No copy of a file has its inode and change time, and a clone of the machine has another boot id.
static char *name_after_lock(int file) {
    struct stat lock = {0};
    fstat(file, &lock);
    g_autofree char *boot = NULL;
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    g_autofree char *identity =
        g_strdup_printf("%s %s %ju %jd %ld %ld", boot == NULL ? "" : boot, g_get_host_name(),
                        (uintmax_t)lock.st_ino, (intmax_t)lock.st_ctim.tv_sec, lock.st_ctim.tv_nsec,
                        lock.st_mtim.tv_nsec);
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%.20s.json", hash);
}

char *folder_own_tally(const output_folder *self) {
    g_autofree char *name = name_after_lock(self->lock);
    if (json_object_get(self->tallies, name) != NULL) {
        return g_steal_pointer(&name);
    }
    // `rm DIR/*` leaves the lock, and the tally that was named after it may live on in a merge.
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    futimens(self->lock, (struct timespec[]){now, now});
    return name_after_lock(self->lock);
}

bool folder_write_tally(const disk *out, const char *name, const json_t *tally, GError **error) {
    g_autofree char *file = g_build_filename(out->root, "tallies", name, NULL);
    return disk_write_json(out, file, tally, error);
}

static int compare_beginnings(const void *left, const void *right, void *tallies) {
    const char *left_name = value_text(*(json_t *const *)left);
    const char *right_name = value_text(*(json_t *const *)right);
    int64_t first = field_integer(json_object_get(tallies, left_name), "began");
    int64_t second = field_integer(json_object_get(tallies, right_name), "began");
    return first == second ? strcmp(left_name, right_name) : first < second ? -1 : 1;
}

json_t *folder_sum(const output_folder *self, const char *except) {
    json_auto_t *names = json_array();
    FOR_FIELDS(name, tally, self->tallies) {
        if (g_strcmp0(name, except) != 0) {
            json_array_append_new(names, json_string(name));
        }
    }
    value_sort(names, compare_beginnings, self->tallies);
    json_t *sum = json_object();
    FOR_ITEMS(name, names) {
        tally_add(sum, json_object_get(self->tallies, value_text(name)));
    }
    builds_annotate(sum);
    return sum;
}

void folder_note_function(output_folder *self, const char *jdk, const char *name, bool reached) {
    json_t *functions = field_ensure_object(self->coverage, jdk);
    const json_t *held = json_object_get(functions, name);
    if (held == NULL || (reached && !json_is_true(held))) {
        json_object_set_new(functions, name, json_boolean(reached));
        self->coverage_changed = true;
    }
}

stored_finding *folder_finding(output_folder *self, const char *signature) {
    stored_finding *stored = g_hash_table_lookup(self->findings, signature);
    if (stored == NULL) {
        stored = stored_new(self->path, signature);
        g_hash_table_insert(self->findings, stored->signature, stored);
    }
    return stored;
}

json_t *folder_sightings(const json_t *sum, const char *signature) {
    return json_object_get(json_object_get(sum, "sightings"), signature);
}

run_summary *folder_summary(const output_folder *self, const json_t *sum) {
    run_summary *summary = summary_new();
    GHashTableIter findings;
    g_hash_table_iter_init(&findings, self->findings);
    for (void *signature = NULL, *stored = NULL;
         g_hash_table_iter_next(&findings, &signature, &stored);) {
        finding *described = stored_describe(stored, folder_sightings(sum, signature));
        if (described != NULL) {
            g_ptr_array_add(summary->findings, described);
        }
    }
    summary_complete(summary, sum, self->coverage);
    return summary;
}

bool folder_publish(output_folder *self, const json_t *sum, GError **error) {
    GHashTableIter findings;
    g_hash_table_iter_init(&findings, self->findings);
    for (void *value = NULL; g_hash_table_iter_next(&findings, NULL, &value);) {
        stored_finding *stored = value;
        if (stored->examples->len > 0 &&
            !stored_publish(stored, &self->out, folder_sightings(sum, stored->signature), error)) {
            return false;
        }
    }
    g_autofree char *coverage = g_build_filename(self->path, "coverage.json", NULL);
    if (self->coverage_changed && !disk_write_json(&self->out, coverage, self->coverage, error)) {
        return false;
    }
    self->coverage_changed = false;
    g_autofree char *file = g_build_filename(self->path, "summary.json", NULL);
    g_autoptr(run_summary) summary = folder_summary(self, sum);
    json_auto_t *text = summary_to_json(summary);
    return disk_write_json(&self->out, file, text, error);
}
