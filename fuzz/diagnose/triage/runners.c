#include "fuzz/diagnose/triage/runners.h"

#include "fuzz/base/pattern.h"

#include <string.h>

char *runners_failed_test(const char *text) {
    PATTERN(method_first, "^(?:\\d+\\) (?=.*\\)$)|(?=.*<<< (?:FAILURE|ERROR)!))([\\w$]+)"
                          "(?:\\[.*\\])?\\(([\\w$.]+)\\)(?: +Time elapsed|$)");
    PATTERN(surefire, "^()([\\w$.]+)(?:[(\\[{].*)? +(?:-- )?Time elapsed.*<<< (?:FAILURE|ERROR)!");
    PATTERN(gradle, "^(?=[\\w$.]+ > (?:.* > )?([^(]*?)(?:\\(.*)? FAILED$)([\\w$.]+)");
    pattern *form =
        g_str_has_suffix(text, " FAILED") ? &gradle
        : g_str_has_suffix(text, "!") || (g_ascii_isdigit(*text) && g_str_has_suffix(text, ")"))
            ? &method_first
            : NULL;
    g_auto(GStrv) found = form == NULL ? NULL : pattern_groups(form, text);
    if (found == NULL && form == &method_first) {
        found = pattern_groups(&surefire, text);
    }
    return found == NULL ? NULL
                         : g_strconcat(found[2], *found[1] == '\0' ? "" : ".", found[1], NULL);
}
