#include "fuzz/report/findings/disk.h"

#include "fuzz/base/files.h"
#include "fuzz/base/text.h"

#include <errno.h>
#include <fcntl.h>

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".jvmti-fuzz-tmp-"

bool disk_fail(const char *path, GError **error) {
    int cause = errno;
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
        return fail_usage(error,
                          "the disk is full: cannot write '%s' (%s); what was stored is whole, so "
                          "make room and run again with the same --out",
                          path, g_strerror(cause));
    }
    return fail_usage(error, "cannot write '%s': %s; choose a writable folder", path,
                      g_strerror(cause));
}

char *disk_temporary(const disk *self) {
    static atomic_uint serial;
    return g_strdup_printf("%s/" TEMPORARY_PREFIX "%d-%u", self->root, getpid(), serial++);
}

static void flush_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

bool disk_commit(const disk *self, const char *temporary, const char *path, GError **error) {
    g_autofree char *parent = g_path_get_dirname(path);
    if (rename(temporary, path) != 0 &&
        (errno != ENOENT || g_mkdir_with_parents(parent, 0777) != 0 ||
         rename(temporary, path) != 0)) {
        disk_fail(path, error);
        remove_tree(temporary);
        return false;
    }
    if (self->flushes) {
        flush_folder(parent);
    }
    return true;
}

bool disk_write(const disk *self, const char *path, const char *data, size_t size, GError **error) {
    g_autofree char *temporary = disk_temporary(self);
    FILE *file = fopen(temporary, "we");
    if (file == NULL) {
        return disk_fail(path, error);
    }
    bool written = (size == 0 || fwrite(data, 1, size, file) == size) && fflush(file) == 0 &&
                   (!self->flushes || fdatasync(fileno(file)) == 0);
    // A network file system may report a full disk only on closing.
    if (fclose(file) != 0 || !written) {
        disk_fail(path, error);
        unlink(temporary);
        return false;
    }
    return disk_commit(self, temporary, path, error);
}

static int append_chunk(const char *chunk, size_t size, void *text) {
    g_string_append_len(text, chunk, (gssize)size);
    return 0;
}

bool disk_write_json(const disk *self, const char *path, const json_t *value, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (json_dump_callback(value, append_chunk, text, JSON_INDENT(2) | JSON_REAL_PRECISION(12))) {
        return fail_fault(error, "the content of '%s' is not valid JSON; please report this", path);
    }
    g_string_append_c(text, '\n');
    return disk_write(self, path, text->str, text->len, error);
}

bool disk_copy(const disk *self, const char *from, const char *to, GError **error) {
    // A folder from elsewhere must not draw this machine's files into one that gets published.
    struct stat status;
    if (lstat(from, &status) == 0 && !S_ISREG(status.st_mode)) {
        return fail_usage(error, "'%s' is not a plain file; remove it", from);
    }
    g_autofree char *data = NULL;
    size_t size = 0;
    return g_file_get_contents(from, &data, &size, error) &&
           disk_write(self, to, data, size, error);
}

void disk_remove(const disk *self, const char *path) {
    g_autofree char *temporary = disk_temporary(self);
    if (rename(path, temporary) == 0) {
        remove_tree(temporary);
    }
}

void disk_sweep(const disk *self) {
    g_autoptr(GDir) folder = g_dir_open(self->root, 0, NULL);
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        if (g_str_has_prefix(name, TEMPORARY_PREFIX)) {
            g_autofree char *path = g_build_filename(self->root, name, NULL);
            remove_tree(path);
        }
    }
}

GStrv disk_list(const char *path) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder != NULL && (name = g_dir_read_name(folder)) != NULL;) {
        if (*name != '.') {
            g_ptr_array_add(names, g_strdup(name));
        }
    }
    g_ptr_array_sort(names, text_compare);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

json_t *disk_read_json(const char *path, GError **error) {
    g_autofree char *text = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &text, &size, error)) {
        return NULL;
    }
    json_error_t problem;
    json_auto_t *value = json_loadb(text, size, JSON_ALLOW_NUL, &problem);
    if (!json_is_object(value)) {
        fail_usage(error, "'%s' is damaged (%s); restore it or remove it", path,
                   value == NULL ? problem.text : "it is not a JSON object");
        return NULL;
    }
    return json_incref(value);
}
