#include "fuzz/amplify/cause.h"

const char *cause_bug_of(const known_list *known, const char *function, const GArray *places,
                         const jdk_version *version) {
    g_autofree char *anywhere = g_strconcat("pause/", function, NULL);
    for (unsigned i = 0; i < places->len && !is_java_place(function); i++) {
        const char *call = g_array_index(places, reached_place, i).name;
        g_autofree char *signature =
            g_str_has_prefix(call, "jvmti_") ? g_strconcat(anywhere, "/", call, NULL) : NULL;
        known_match match;
        if (signature != NULL && known_find(known, signature, NULL, version, &match) &&
            (version == NULL || match.in_range)) {
            return g_intern_string(match.bug);
        }
    }
    return NULL;
}

cause cause_of(const pause_set *pauses, const GArray *places, const known_list *known,
               const jdk_version *version) {
    bool is_in_test = true;
    for (unsigned i = 0; i < pauses->count; i++) {
        const char *name = pauses->pauses[i].symbol;
        const char *bug = version == NULL ? NULL : cause_bug_of(known, name, places, version);
        if (bug != NULL) {
            g_autofree char *sentence = g_strdup_printf("That pause and this JDK fit %s: %s.", bug,
                                                        known_description(known, bug));
            return (cause){"vm", bug, g_intern_string(sentence)};
        }
        is_in_test &= is_tests_own_place(name);
    }
    return is_in_test ? (cause){"test", NULL,
                                "It needs no pause in the VM, so the race is the test's own."}
                      : (cause){"cannot tell", NULL,
                                "No listed bug fits. The race may be the VM's, or the test's in "
                                "the code that led there; a second --jdk may tell."};
}

char *cause_where(const char *name, const GArray *places) {
    const char *line = is_java_place(name) ? strchr(name, ':') : NULL;
    const char *bytecode = line == NULL ? NULL : strchr(line, '@');
    if (bytecode != NULL) {
        return g_strdup_printf("within %.*s, before bytecode %s", (int)(bytecode - name), name,
                               bytecode + 1);
    }
    for (unsigned i = 0; line != NULL && i < places->len; i++) {
        const reached_place *place = &g_array_index(places, reached_place, i);
        if (g_str_equal(place->name, name) && place->line_before != 0) {
            return g_strdup_printf("between %.*s:%u and %s", (int)(line - name), name,
                                   place->line_before, line);
        }
    }
    if (g_str_has_prefix(name, AGENT_PREFIX)) {
        const char *function = name + strlen(AGENT_PREFIX);
        return g_strdup_printf("at %s of %.*s in the test's native code",
                               strchr(name, '@') != NULL ? "a call" : "the entry",
                               (int)strcspn(function, "@"), function);
    }
    return g_strconcat(line != NULL ? "just before " : "near the entry of ", name, NULL);
}
