#include "fuzz/diagnose/triage/log_text.h"

#include "fuzz/base/pattern.h"
#include "fuzz/base/text.h"
#include "fuzz/judge/crash/lines.h"

#include <inttypes.h>
#include <string.h>

enum {
    LONGEST_TAG = 64
};

struct log_text {
    line_splitter lines;
    document_sink sink;
    uint64_t line;
    document *document;
    bool has_text;
    bool has_documents;
    char *damage;
    char *doubt;
};

// Skips the indentation, and what build tools put before a line: "[junit] ", "job<tab>step<tab>".
static char *skip_prefixes(char *line) {
    char *tab = *line == '\t' ? NULL : strchr(line, '\t');
    tab = tab == NULL ? NULL : strchr(tab + 1, '\t');
    char *after_time = tab == NULL ? NULL : text_clean_line(tab + 1);
    if (after_time != NULL && after_time != tab + 1) {
        line = after_time;
    }
    for (;;) {
        line += strspn(line, " \t");
        char *end = *line == '[' ? memchr(line, ']', strnlen(line, LONGEST_TAG)) : NULL;
        // A CI system may put its time before that of a tool.
        char *rest = g_ascii_isdigit(*line) ? text_clean_line(line) : line;
        if (rest == line && (end == NULL || end[1] == ']')) {
            return line;
        }
        line = rest != line ? rest : end + 1; // NOLINT(clang-analyzer-core.NullPointerArithm)
    }
}

static void close_document(log_text *self) {
    if (!self->document->close(self->document) && self->damage == NULL) {
        self->damage = g_strdup_printf(
            "%" PRIu64 ": the XML or JSON is damaged, cut short or too large", self->line);
    }
    self->document = NULL;
    self->has_documents = true;
}

static bool take_line(void *context, char *line) {
    log_text *self = context;
    self->line += !self->lines.is_rest;
    char *text = self->lines.is_rest ? line : skip_prefixes(line);
    if (self->document == NULL) {
        self->document = junit_xml_open(text, self->sink);
    }
    if (self->document == NULL) {
        self->document = json_dump_open(text, self->sink);
    }
    if (self->document == NULL) {
        self->sink.take_line(self->sink.context, text);
    } else {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        if (!self->document->read(self->document, valid) ||
            (!self->lines.is_cut && !self->document->read(self->document, "\n"))) {
            close_document(self);
        }
    }
    self->has_text |= *text != '\0';
    self->lines.wants_rest = self->document != NULL;
    return true;
}

log_text *log_text_new(document_sink sink) {
    log_text *self = g_new0(log_text, 1);
    self->lines.take = take_line;
    self->lines.context = self;
    self->sink = sink;
    return self;
}

void log_text_feed(log_text *self, const char *bytes, size_t length) {
    lines_feed(&self->lines, bytes, length);
}

void log_text_finish(log_text *self) {
    lines_finish(&self->lines);
    if (self->document != NULL) {
        close_document(self);
    }
}

uint64_t log_text_line(const log_text *self) {
    return self->line;
}

bool log_text_in_document(const log_text *self) {
    return self->document != NULL;
}

void log_text_doubt(log_text *self, const char *text) {
    PATTERN(trouble, "(?i)(?<![\\w-])(?<!\\b0 |\\bno |\\b0 tests "
                     ")(?:fail(?:ed|ure|ures|ing)?|fatal|error|exception|"
                     "crash(?:ed)?|panic|deadlock|timed out|segmentation|traceback|abort(?:ed)?|"
                     "SIG(?:SEGV|BUS|ABRT|ILL))(?![\\w-])(?![\"':= ]+0\\b)|^at \\S+\\(");
    bool is_markup = !self->has_text && (*text == '<' || *text == '{' || *text == '[');
    if (self->doubt == NULL && (is_markup || pattern_matches(&trouble, text))) {
        self->doubt = g_strdup_printf("%" PRIu64 ": this is in no form that triage knows: %.100s",
                                      self->line, text);
    }
}

char *log_text_free(log_text *self, bool is_understood) {
    char *doubt = g_strdup(
        self->damage != NULL || is_understood || self->has_documents ? self->damage : self->doubt);
    g_free(self->damage);
    g_free(self->doubt);
    g_free(self);
    return doubt;
}
