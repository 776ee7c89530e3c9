// The XML and JSON in a log: JUnit's reports, and the JDK's thread dumps. What they tell comes out
// as the lines that a console would have had.
#pragma once

#include <glib.h>

typedef struct {
    void *context;
    void (*begin_case)(void *context, const char *test, const char *type, const char *message);
    void (*end_case)(void *context);
    void (*take_line)(void *context, char *line);
} document_sink;

typedef struct document document;

// A reader's own state follows this in its memory.
struct document {
    document_sink sink;
    // Takes valid UTF-8, from the first line on. False once the document has ended.
    bool (*read)(document *self, const char *text);
    // Frees it, and returns whether it was whole and well-formed.
    bool (*close)(document *self);
};

// Each is NULL unless such a document begins in this line.
document *junit_xml_open(const char *line, document_sink sink);
document *json_dump_open(const char *line, document_sink sink);
