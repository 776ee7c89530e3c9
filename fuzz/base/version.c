#include "fuzz/base/version.h"

#include <glib.h>

static const char *read_number(const char *text, int *number) {
    char *end = (char *)text;
    guint64 value = g_ascii_isdigit(*text) ? g_ascii_strtoull(text, &end, 10) : 0;
    *number = (int)MIN(value, 99999);
    return end;
}

bool jdk_version_parse(const char *text, jdk_version *version) {
    int interim = 0;
    *version = (jdk_version){0};
    text = read_number(g_str_has_prefix(text, "1.") ? text + 2 : text, &version->feature);
    if (*text == '.') {
        text = read_number(text + 1, &interim);
    }
    if (*text == '.' || *text == '_' || *text == 'u') {
        read_number(text + 1, &version->update);
    }
    return version->feature > 0;
}

int jdk_version_compare(jdk_version left, jdk_version right) {
    return left.feature != right.feature ? left.feature - right.feature
                                         : left.update - right.update;
}

char *jdk_version_text(jdk_version version) {
    return g_strdup_printf(version.feature <= 8 ? "%du%d" : "%d.0.%d", version.feature,
                           version.update);
}
