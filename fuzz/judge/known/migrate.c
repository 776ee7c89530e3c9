#include "fuzz/judge/known/migrate.h"

#include "fuzz/judge/known/breadth.h"
#include "fuzz/plan/format/context_text.h"
#include "fuzz/plan/format/migrate.h"

#include <string.h>

// Copies of the list that was shipped have lines for these that would excuse any lost event.
static const char *const implied_by_bug[][2] = {
    {"frame-pop-height", "compiled"},
    {"frame-pop-virtual", "switched"},
    {"lost-method-events", "switched"},
    {"stale-exception-flag", "early_return"},
    {"enable-all-at-start", "switched-at-start"},
    {"suspend-at-exit", "not-alive"},
    {"suspend-misses-native", "compiled"},
};

void migrate_known_line(known_line *line) {
    migrate_signature(line->signature, &line->needs);
    for (size_t i = 0; i < G_N_ELEMENTS(implied_by_bug); i++) {
        if (g_str_equal(line->bugs, implied_by_bug[i][0])) {
            context_parse(implied_by_bug[i][1], &line->needs, NULL);
        }
    }
    line->excuses = !known_is_too_broad(line->signature);
}
