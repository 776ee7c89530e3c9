#include "fuzz/report/render/junit.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/conclusion.h"
#include "fuzz/report/render/markup.h"
#include "fuzz/report/render/synopsis.h"
#include "fuzz/report/render/terminal.h"
#include "fuzz/report/render/wording.h"

typedef struct {
    GString *xml;
    const char *name;
    unsigned tests, failures, errors, skipped;
} test_suite;

static void begin_case(test_suite *suite, const char *name) {
    suite->tests++;
    markup_append(suite->xml, "<testcase classname=\"%s\" name=\"%s\" time=\"0\">\n", suite->name,
                  name);
}

// A finding that does not fail the run is only output.
static void append_invariant(test_suite *suite, const char *name, const json_t *row,
                             const run_summary *summary) {
    g_autoptr(GString) failure = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    g_string_append_printf(output, "Judged %s.\n",
                           wording_counted(field_integer(row, "judged"), "time").text);
    const finding *first_failure = NULL;
    bool has_findings = false;
    FOR_EACH(const finding, shown, summary->findings) {
        if (g_str_equal(shown->invariant, name)) {
            bool fails = finding_fails(shown);
            GString *text = fails ? failure : output;
            g_string_append(text, text->len == 0 ? "" : "\n");
            terminal_append_finding(text, shown);
            first_failure = first_failure == NULL && fails ? shown : first_failure;
            has_findings = true;
        }
    }
    begin_case(suite, name);
    if (first_failure != NULL) {
        suite->failures++;
        markup_append(suite->xml, "<failure type=\"%s\" message=\"%s\">%s</failure>\n",
                      first_failure->is_specified ? "spec" : "expected", first_failure->signature,
                      failure->str);
    } else if (!has_findings && field_number(row, "judged") == 0) {
        suite->skipped++;
        markup_append(suite->xml, "<skipped message=\"never judged\"/>\n");
    }
    markup_append(suite->xml, "<system-out>%s</system-out>\n</testcase>\n", output->str);
}

static void append_harness(test_suite *suite, const char *fault) {
    begin_case(suite, "harness");
    if (fault != NULL) {
        suite->errors++;
        markup_append(suite->xml, "<error type=\"harness\" message=\"%s\">%s</error>\n", fault,
                      fault);
    }
    markup_append(suite->xml, "</testcase>\n");
}

void junit_append(GString *xml, const run_summary *summary, const char *fault) {
    g_autofree char *name =
        g_strconcat("jvmti-fuzz", field_has_text(summary->totals, "target") ? "." : "",
                    field_text(summary->totals, "target"), NULL);
    g_autoptr(GString) cases = g_string_new(NULL);
    test_suite suite = {.xml = cases, .name = name};
    json_auto_t *rows = json_object();
    json_object_update(rows, json_object_get(summary->totals, "invariants"));
    FOR_EACH(const finding, shown, summary->findings) {
        field_ensure_object(rows, shown->invariant);
    }
    FOR_FIELDS(invariant, row, rows) {
        append_invariant(&suite, invariant, row, summary);
    }
    g_autofree char *verdict = conclusion_verdict(summary);
    bool is_empty = !conclusion_judged_anything(summary) && summary->findings->len == 0;
    g_autofree char *unproved = value_join(json_object_get(summary->totals, "unproved"), "; ");
    append_harness(&suite, fault != NULL       ? fault
                           : *unproved != '\0' ? unproved
                           : is_empty          ? verdict
                                               : NULL);

    g_autoptr(GString) report = g_string_new(NULL);
    synopsis_append(report, summary, NULL, true);
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *timestamp = g_date_time_format(now, "%Y-%m-%dT%H:%M:%S");
    g_autofree char *seeds = value_join(json_object_get(summary->totals, "seeds"), " ");
    markup_append(xml,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite "
                  "name=\"%s\" timestamp=\"%s\"",
                  name, timestamp);
    g_string_append_printf(
        xml, " tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%.3f\">\n",
        suite.tests, suite.failures, suite.errors, suite.skipped,
        field_number(summary->totals, "elapsed_s"));
    markup_append(xml, "<properties><property name=\"seeds\" value=\"%s\"/></properties>\n", seeds);
    g_string_append(xml, cases->str);
    markup_append(xml, "<system-out>%s</system-out>\n</testsuite>\n</testsuites>\n", report->str);
}
