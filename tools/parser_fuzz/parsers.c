// libFuzzer's way into each of the project's parsers. $PARSER picks a row of the table.
#include "fuzz/base/duration.h"
#include "fuzz/diagnose/triage/advice.h"
#include "fuzz/judge/crash/crash.h"
#include "fuzz/judge/known/known.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/report/render/terminal.h"
#include "tools/parser_fuzz/traces.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// `text` has a zero byte after its `length` bytes.
typedef void parser_function(const char *text, size_t length);

static void check_signature(const char *signature) {
    assert(strlen(signature) < 256);
    for (const char *c = signature; *c != '\0'; c++) {
        assert(g_ascii_isgraph(*c));
    }
}

static void fuzz_known(const char *text, size_t length) {
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    known_list *list = known_open("none", NULL);
    known_add_text(list, valid, "list", NULL);
    const char *signature = "vm-crash/SIGSEGV/A::b/C::d";
    context_set context = {.circumstances = UNDER(VIRTUAL)};
    const char *label = known_label(list, signature, context, (jdk_version){21, 2});
    assert(label == NULL || known_bug_has(list, label, signature, context));
    json_decref(known_describe(list));
    known_close(list);
}

static void fuzz_hs_err(const char *text, size_t length) {
    crash_report report;
    if (crash_parse(text, length, &report)) {
        check_signature(report.signature);
        assert(g_utf8_validate(report.summary, -1, NULL));
        crash_report_clear(&report);
    }
}

// .jtr files, console text and thread dumps.
static void fuzz_log(const char *text, size_t length) {
    g_autoptr(triage) logs = triage_new();
    triage_read_text(logs, "log", text, length);
    triage_finish(logs);
    for (unsigned i = 0; i < logs->groups->len; i++) {
        check_signature(((failure_group *)logs->groups->pdata[i])->first->signature);
    }
    known_list *known = known_open("none", NULL);
    json_auto_t *advice = advice_json(logs, known, NULL);
    assert(json_array_size(json_object_get(advice, "failures")) == logs->groups->len);
    g_free(advice_text(advice));
    known_close(known);
}

// An accepted plan must come back the same from its seed, and so from its text.
static void check_round_trip(const plan *accepted) {
    static plan again;
    g_autofree char *seed = seed_encode(accepted);
    bool decoded = seed_decode(seed, &again, NULL);
    assert(decoded);
    g_autofree char *before = plan_text(accepted);
    g_autofree char *after = plan_text(&again);
    assert(g_str_equal(before, after));
}

static void fuzz_plan(const char *text, size_t) {
    static plan parsed;
    if (plan_parse(text, &parsed, NULL)) {
        check_round_trip(&parsed);
    }
}

// The input is tried as a seed, and as the deflated bytes inside one whose checksum is right.
static void fuzz_seed(const char *text, size_t length) {
    static plan decoded;
    guint32 sum = GUINT32_TO_LE((guint32)crc32(0, (const Bytef *)text, (uInt)length));
    g_autoptr(GString) packed = g_string_new_len(text, (gssize)length);
    g_string_append_len(packed, (const char *)&sum, 3);
    g_autofree char *base64 = g_base64_encode((const guchar *)packed->str, packed->len);
    g_autofree char *wrapped = g_strconcat("jf1-", g_strdelimit(base64, "=", '\0'), NULL);
    if (seed_decode(text, &decoded, NULL) || seed_decode(wrapped, &decoded, NULL)) {
        check_round_trip(&decoded);
    }
}

static void fuzz_values(const char *text, size_t) {
    int64_t duration = 0;
    duration_parse(text, &duration, NULL);
    jdk_version version;
    jdk_version_parse(text, &version);
    assert(duration >= 0 && version.feature >= 0 && version.update >= 0);
}

// What has been read once must be written and read the same ever after.
static void fuzz_finding(const char *text, size_t length) {
    json_auto_t *value = json_loadb(text, length, 0, NULL);
    g_autoptr(finding) read = finding_from_json(value);
    g_autoptr(finding) copy = finding_copy(read);
    json_auto_t *once = finding_to_json(read);
    json_auto_t *twice = finding_to_json(copy);
    assert(json_equal(once, twice));
    g_autoptr(GString) shown = g_string_new(NULL);
    terminal_append_finding(shown, read);
}

static const struct {
    const char *name;
    parser_function *run;
} parsers[] = {
    {"known", fuzz_known}, {"hs_err", fuzz_hs_err},   {"log", fuzz_log},
    {"plan", fuzz_plan},   {"seed", fuzz_seed},       {"values", fuzz_values},
    {"trace", fuzz_trace}, {"finding", fuzz_finding},
};

static parser_function *chosen_parser(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        if (g_strcmp0(getenv("PARSER"), parsers[i].name) == 0) {
            return parsers[i].run;
        }
    }
    fputs("Set PARSER to one of:", stderr);
    for (size_t i = 0; i < G_N_ELEMENTS(parsers); i++) {
        fprintf(stderr, " %s", parsers[i].name);
    }
    fputc('\n', stderr);
    _Exit(STATUS_USAGE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_malloc0(size + 1);
    memcpy(text, data, size);
    chosen_parser()(text, size);
    return 0;
}
