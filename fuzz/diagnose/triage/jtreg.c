#include "fuzz/diagnose/triage/jtreg.h"

#include "fuzz/base/pattern.h"

#include <string.h>

PATTERN(anything, "");
PATTERN(test_name, "^\\S+\\.(?:java|sh|html|jasm)(?:#\\S+)? *$");
PATTERN(verdict, "^(?:Passed|Failed|Error|Not run)\\.");
PATTERN(failures, "(?:failed|error): [1-9]");

typedef enum {
    ON_CONSOLE = 1,
    IN_FILE = 2,
    ANYWHERE = 3
} habitat;

static const struct {
    const char *label;
    pattern *value;
    habitat habitat;
    jtreg_mark mark;
} marks[] = {
    {"#Test Results (version", &anything, ANYWHERE, JTREG_FILE},
    {"test=", &test_name, IN_FILE, JTREG_NAME},
    {"execStatus=", &verdict, IN_FILE, JTREG_STATUS},
    {"result: Passed.", &anything, ANYWHERE, JTREG_ACTION_PASSED},
    {"test result: ", &verdict, ANYWHERE, JTREG_VERDICT},
    {"TEST: ", &test_name, ON_CONSOLE, JTREG_TEST},
    {"runner finished test: ", &test_name, ON_CONSOLE, JTREG_TEST},
    {"TEST RESULT: ", &verdict, ON_CONSOLE, JTREG_VERDICT},
    {"Passed: ", &test_name, ON_CONSOLE, JTREG_PASSED_BRIEFLY},
    {"FAILED: ", &test_name, ON_CONSOLE, JTREG_FAILED_BRIEFLY},
    {"Error: ", &test_name, ON_CONSOLE, JTREG_FAILED_BRIEFLY},
    {"Test results: ", &failures, ON_CONSOLE, JTREG_SOME_FAILED},
};

jtreg_mark jtreg_mark_of(const char *text, bool in_file, const char **value) {
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (*text == *marks[i].label && (marks[i].habitat & (in_file ? IN_FILE : ON_CONSOLE)) &&
            g_str_has_prefix(text, marks[i].label)) {
            *value = text + strlen(marks[i].label);
            *value += strspn(*value, " ");
            if (pattern_matches(marks[i].value, *value)) {
                return marks[i].mark;
            }
        }
    }
    if (in_file) {
        return JTREG_OTHER;
    }
    const char *dashes = g_str_has_prefix(text, "ACTION: ") ? strstr(text, " -- ") : NULL;
    if (dashes != NULL) {
        *value = dashes + strlen(" -- ");
        return JTREG_ACTION_STARTS;
    }
    // Plain -verbose prints the verdict with no label.
    PATTERN(bare_verdict, "^(?:(?:Passed|Failed)\\. (?:Execution|Compilation|Unexpected exit)|"
                          "Error\\. (?:Program|Agent|Parse|Test))");
    *value = text;
    bool may_be = *text == 'P' || *text == 'F' || *text == 'E';
    return may_be && pattern_matches(&bare_verdict, text) ? JTREG_VERDICT : JTREG_OTHER;
}

void jtreg_unescape(char *text) {
    char *out = strchr(text, '\\');
    if (out == NULL) {
        return;
    }
    for (const char *in = out; *in != '\0';) {
        char digits[5] = "";
        if (in[0] == '\\' && in[1] == 'u') {
            memcpy(digits, in + 2, strnlen(in + 2, 4));
        }
        if (strspn(digits, "0123456789abcdefABCDEF") == 4) {
            gunichar character = (gunichar)g_ascii_strtoull(digits, NULL, 16);
            out += g_unichar_to_utf8(character != 0 ? character : ' ', out);
            in += strlen("\\u0000");
        } else {
            in += in[0] == '\\' && in[1] != '\0' && strchr("\\:=#! ", in[1]) != NULL;
            *out++ = *in++;
        }
    }
    *out = '\0';
}
