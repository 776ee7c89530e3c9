#include "fuzz/run/search/heuristics.h"

#define AS_NAME(ID, name) name,

bool heuristics_parse(char **names, uint32_t *set, GError **error) {
    static const char *const all[] = {HEURISTICS(AS_NAME) NULL};
    *set = 0;
    for (char **name = names; name != NULL && *name != NULL; name++) {
        if (!g_strv_contains(all, *name)) {
            g_autofree char *choices = g_strjoinv(", ", (char **)all);
            return fail_usage(error, "--without names '%s'; use one of %s", *name, choices);
        }
        for (unsigned i = 0; i < HEURISTIC_COUNT; i++) {
            *set |= g_str_equal(*name, all[i]) ? 1U << i : 0;
        }
    }
    return true;
}
