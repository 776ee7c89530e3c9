#include "fuzz/judge/known/breadth.h"

#include <glib.h>
#include <string.h>

bool known_is_too_broad(const char *pattern) {
    const char *facts = pattern + strcspn(pattern, "/*?");
    if (*facts != '/') {
        return *facts != '\0';
    }
    // A crash's signal says nothing of its place.
    if (g_str_has_prefix(pattern, "vm-crash/SIG")) {
        facts += 1 + strcspn(facts + 1, "/*?");
    }
    return strpbrk(facts, "*?") != NULL && facts[strspn(facts, "/*?:")] == '\0';
}
