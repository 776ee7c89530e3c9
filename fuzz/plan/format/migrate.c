#include "fuzz/plan/format/migrate.h"

#include "fuzz/plan/format/context_text.h"

typedef struct {
    const char *pattern;
    const char *replacement;
    const char *context;
} rewrite;

static const rewrite renamed[] = {
    {"/with-upcalls$", "", "upcall"},
    {"/enabled-for-all-after-one$", "/enabled-for-all", "all-after-one"},
    {"/after-stop-of-contender$", "", "virtual,contends,stop-pending"},
    // Such a crash followed from a pop that was not completed, which is now reported itself.
    {"^vm-crash/.*/after-pop_frame$", "popframe-reinvokes/virtual/not-called-again", "unmounts"},
    {"/after-(?:stop|early_return)$", "", "tainted"},
    {"^(vm-crash/.*/.*)/VM_Operation::evaluate$", "\\1", ""},
};

static const rewrite widened[] = {
    // Which stack walker trips over a bad frame is chance, so crashes are named after its callers.
    {"^(vm-crash/SIG\\w+)/"
     "(?:VM_Operation::evaluate|frame::(?!get_native_receiver)|\\w*[vV][fF]rame\\w*::).*",
     "\\1/*", ""},
    // These included some misses at a return.
    {"^(frame-pop-delivered/top-frame)/virtual$", "\\1/*", "virtual"},
    {"^(frame-pop-delivered/top-frame)/platform$", "\\1/*", "platform"},
};

static const char *const implied_by_fact[][2] = {
    {"platform", "platform"},
    {"virtual", "virtual"},
    {"left-by-return", "returning"},
    {"left-by-exception", "throwing"},
    {"escape-analysis", "escape-analysis"},
    {"suspended-itself", "self-suspended"},
    {"in-upcall", "upcall"},
};

static void apply(const rewrite *rules, size_t count, char *signature, context_set *context) {
    for (const rewrite *rule = rules; rule < rules + count; rule++) {
        g_autoptr(GRegex) pattern = g_regex_new(rule->pattern, G_REGEX_RAW, 0, NULL);
        if (g_regex_match(pattern, signature, 0, NULL)) {
            g_autofree char *rewritten =
                g_regex_replace(pattern, signature, -1, 0, rule->replacement, 0, NULL);
            g_strlcpy(signature, rewritten, MAX_SIGNATURE);
            context_parse(rule->context, context, NULL);
        }
    }
}

void migrate_signature(char signature[MAX_SIGNATURE], context_set *context) {
    apply(renamed, G_N_ELEMENTS(renamed), signature, context);
    g_auto(GStrv) facts = g_strsplit(signature, "/", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(implied_by_fact); i++) {
        if (g_strv_contains((const char *const *)facts, implied_by_fact[i][0])) {
            context_parse(implied_by_fact[i][1], context, NULL);
        }
    }
}

void migrate_expectation(expectation *expect) {
    migrate_signature(expect->signature, &expect->with);
    apply(widened, G_N_ELEMENTS(widened), expect->signature, &expect->with);
}
