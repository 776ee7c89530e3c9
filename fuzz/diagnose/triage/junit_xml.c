#include "fuzz/base/pattern.h"
#include "fuzz/diagnose/triage/documents.h"
#include "fuzz/judge/crash/lines.h"

#include <string.h>

typedef struct {
    document base;
    GMarkupParseContext *parser;
    bool has_begun;
    bool has_ended;
    char *test;
    bool in_failure;
    line_splitter lines;
} junit_xml;

static bool is_failure(const char *element) {
    PATTERN(failure, "^(?:failure|error|(?:flaky|rerun)(?:Failure|Error))$");
    return pattern_matches(&failure, element);
}

static const char *attribute(const char **names, const char **values, const char *wanted) {
    while (*names != NULL && !g_str_equal(*names, wanted)) {
        names++;
        values++;
    }
    return *names == NULL ? "" : *values;
}

static void end_failure(junit_xml *self) {
    if (self->in_failure) {
        lines_finish(&self->lines);
        self->base.sink.end_case(self->base.sink.context);
    }
    self->in_failure = false;
}

static void start_element(GMarkupParseContext *, const char *element, const char **names,
                          const char **values, void *data, GError **) {
    junit_xml *self = data;
    if (g_str_equal(element, "testcase")) {
        const char *class = attribute(names, values, "classname");
        g_free(self->test);
        self->test =
            g_strconcat(class, *class == '\0' ? "" : ".", attribute(names, values, "name"), NULL);
    } else if (is_failure(element)) {
        end_failure(self);
        self->in_failure = true;
        self->base.sink.begin_case(self->base.sink.context, self->test != NULL ? self->test : "",
                                   attribute(names, values, "type"),
                                   attribute(names, values, "message"));
    } else if (g_str_has_prefix(element, "system-")) {
        end_failure(self);
    }
}

static void end_element(GMarkupParseContext *parser, const char *element, void *data, GError **) {
    junit_xml *self = data;
    if (is_failure(element)) {
        end_failure(self);
    }
    self->has_ended = g_markup_parse_context_get_element_stack(parser)->next == NULL;
}

static void take_text(GMarkupParseContext *, const char *text, gsize length, void *data,
                      GError **) {
    junit_xml *self = data;
    if (self->in_failure) {
        lines_feed(&self->lines, text, length);
    }
}

static bool take_line(void *context, char *line) {
    const document_sink *sink = context;
    sink->take_line(sink->context, line + strspn(line, " \t"));
    return true;
}

static bool read_xml(document *base, const char *text) {
    junit_xml *self = (junit_xml *)base;
    text = self->has_begun ? text : strstr(text, "<testsuite");
    self->has_begun = true;
    return g_markup_parse_context_parse(self->parser, text, (gssize)strlen(text), NULL) &&
           !self->has_ended;
}

static bool close_xml(document *base) {
    g_autofree junit_xml *self = (junit_xml *)base;
    end_failure(self);
    g_markup_parse_context_free(self->parser);
    g_free(self->test);
    return self->has_ended;
}

document *junit_xml_open(const char *line, document_sink sink) {
    static const GMarkupParser callbacks = {
        .start_element = start_element, .end_element = end_element, .text = take_text};
    PATTERN(start, "^(?:<[?!][^>]*> *)*<testsuites?(?![\\w-])");
    if (*line != '<' || !pattern_matches(&start, line)) {
        return NULL;
    }
    junit_xml *self = g_new0(junit_xml, 1);
    self->base = (document){sink, read_xml, close_xml};
    self->parser = g_markup_parse_context_new(&callbacks, G_MARKUP_TREAT_CDATA_AS_TEXT, self, NULL);
    self->lines.take = take_line;
    self->lines.context = &self->base.sink;
    return &self->base;
}
