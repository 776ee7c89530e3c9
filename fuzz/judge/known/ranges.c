#include "fuzz/judge/known/ranges.h"

#include <string.h>

#define VERSION "(1\\.8\\.0_\\d{1,4}|[1-9]\\d{0,2}(?:u\\d{1,4}|\\.0\\.\\d{1,4})?)"

enum {
    LAST = 1000000
}; // above every feature and update number

typedef struct {
    jdk_version first;
    jdk_version last;
} range;

static bool is_platform(const char *item) {
    static const char *const systems[] = {"generic-", "linux-",   "windows-", "macosx-",
                                          "aix-",     "solaris-", "bsd-"};
    for (size_t i = 0; i < G_N_ELEMENTS(systems); i++) {
        if (g_str_has_prefix(item, systems[i])) {
            return true;
        }
    }
    return false;
}

static bool means_every_version(const char *item) {
    static const char *const words[] = {"all",       "generic-all",   "linux-all",   "generic-x64",
                                        "linux-x64", "generic-amd64", "linux-amd64", NULL};
    return g_strv_contains(words, item);
}

static GRegex *range_syntax(void) {
    static GRegex *syntax;
    if (g_once_init_enter(&syntax)) {
        g_once_init_leave(&syntax, g_regex_new("^" VERSION "(?:\\+|-" VERSION ")?$", 0, 0, NULL));
    }
    return syntax;
}

static bool parse_range(const char *item, range *parsed) {
    if (!g_regex_match(range_syntax(), item, 0, NULL)) {
        return false;
    }
    const char *dash = strchr(item, '-');
    const char *last = dash == NULL ? item : dash + 1;
    jdk_version_parse(item, &parsed->first);
    jdk_version_parse(last, &parsed->last);
    if (g_str_has_suffix(item, "+")) {
        parsed->last.feature = LAST;
    } else if (strpbrk(last, ".u") == NULL) {
        parsed->last.update = LAST;
    }
    return jdk_version_compare(parsed->first, parsed->last) <= 0;
}

GArray *ranges_parse(const char *text, GError **error) {
    g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(range));
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item != NULL; item++) {
        range parsed = {.last = {LAST, LAST}};
        if (means_every_version(*item) || parse_range(*item, &parsed)) {
            g_array_append_val(ranges, parsed);
        } else if (!is_platform(*item)) {
            fail_usage(error,
                       "'%s' is not a list of versions; write, with no spaces, ranges such as 17, "
                       "8-23, 21+, 20,21.0.0-21.0.1, 8u100-8u400 or generic-all",
                       text);
            return NULL;
        }
    }
    return g_steal_pointer(&ranges);
}

bool ranges_contain(const GArray *ranges, jdk_version version) {
    for (unsigned i = 0; i < ranges->len; i++) {
        const range *each = &g_array_index(ranges, range, i);
        if (jdk_version_compare(each->first, version) <= 0 &&
            jdk_version_compare(version, each->last) <= 0) {
            return true;
        }
    }
    return false;
}
