// How files, folders and standard input get into a triage.
#include "fuzz/base/pattern.h"
#include "fuzz/base/text.h"
#include "fuzz/diagnose/triage/log.h"
#include "fuzz/diagnose/triage/triage.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    BLOCK = 1 << 16,
    MOST_CONTROL_PERCENT = 4
};

// A log may hold a stray zero or bell; a program, core or archive is full of them.
static bool is_binary(const char *bytes, size_t length) {
    size_t controls = 0;
    for (size_t i = 0; i < length; i++) {
        controls +=
            (unsigned char)bytes[i] < ' ' && !g_ascii_isspace(bytes[i]) && bytes[i] != '\033';
    }
    return controls * 100 > length * MOST_CONTROL_PERCENT;
}

// A log that was truncated while it was open begins with zeros, which are left out.
static int read_first_block(gzFile file, char *block) {
    int first = 0;
    while ((first = gzgetc(file)) == 0) {
    }
    gzungetc(first, file);
    return gzread(file, block, BLOCK);
}

// What is left of a character at the block's end is put back, for the next.
static bool feed_converted(log_reader *log, gzFile file, const char *block, int length,
                           const char *encoding) {
    size_t used = 0;
    size_t size = 0;
    g_autofree char *text = g_convert(block, length, "UTF-8", encoding, &used, &size, NULL);
    for (int i = length; text != NULL && length == BLOCK && i-- > (int)used;) {
        gzungetc((unsigned char)block[i], file);
    }
    log_feed(log, text, text == NULL ? 0 : size);
    return text != NULL;
}

static bool read_file(triage *self, const char *path, GError **error) {
    bool is_input = g_str_equal(path, "-");
    const char *name = is_input ? "(standard input)" : path;
    gzFile file = is_input ? gzdopen(dup(STDIN_FILENO), "r") : gzopen(path, "re");
    if (file == NULL) {
        return fail_usage(error, "cannot read '%s': %s; name a log, or a folder of logs", name,
                          g_strerror(errno));
    }
    g_autofree char *block = g_malloc(BLOCK);
    int length = read_first_block(file, block);
    const char *encoding = text_wide_encoding(block, (size_t)MAX(length, 0));
    if (length == 0) {
        g_ptr_array_add(self->skipped, g_strdup_printf("'%s' is empty", name));
    } else if (length > 0 && encoding == NULL && is_binary(block, (size_t)length)) {
        g_ptr_array_add(self->skipped, g_strdup_printf("'%s' is binary, not UTF-8 text", name));
    } else {
        log_reader *log = triage_open_log(self, name);
        for (; length > 0; length = gzread(file, block, BLOCK)) {
            if (encoding == NULL) {
                log_feed(log, block, (size_t)length);
            } else if (!feed_converted(log, file, block, length, encoding)) {
                g_ptr_array_add(self->skipped,
                                g_strdup_printf("the rest of '%s' is not %s", name, encoding));
                break;
            }
        }
        triage_close_log(self, log);
    }
    if (length < 0) {
        fail_usage(error, "cannot read %s; fetch the log again", gzerror(file, NULL));
    }
    gzclose(file);
    return length >= 0;
}

// In jtreg's work folder, the other logs are the tests' own files or repeat the .jtr files.
static bool read_folder(triage *self, const char *folder, bool is_jtregs, GError **error) {
    PATTERN(result, "(?:\\.jtr|^hs_err.*)(?:\\.gz)?$");
    PATTERN(log, "(?:\\.(?:log|txt|out|err|tdump|dump|dumpstream)|^TEST.*\\.xml|(?i:dump|threads).*"
                 "\\.json)(?:\\.gz)?$");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing != NULL && (name = g_dir_read_name(listing)) != NULL;) {
        g_ptr_array_add(names, g_strdup(name));
        is_jtregs |= g_str_equal(name, "jtData");
    }
    g_ptr_array_sort(names, text_compare);
    bool ok = listing != NULL;
    for (unsigned i = 0; ok && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            ok = read_folder(self, path, is_jtregs, error);
        } else if ((pattern_matches(&result, name) ||
                    (!is_jtregs && pattern_matches(&log, name))) &&
                   g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            ok = read_file(self, path, error);
        }
    }
    return ok;
}

bool triage_read_path(triage *self, const char *path, GError **error) {
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return read_file(self, path, error);
    }
    unsigned seen = self->files->len + self->skipped->len;
    bool ok = read_folder(self, path, false, error);
    if (ok && seen == self->files->len + self->skipped->len) {
        g_ptr_array_add(self->skipped,
                        g_strdup_printf("'%s' holds no .jtr, hs_err or log file", path));
    }
    return ok;
}

char *triage_first_signature_at(const char *path) {
    g_autoptr(triage) self = triage_new();
    triage_read_path(self, path, NULL);
    return triage_finish_with_signature(self);
}
