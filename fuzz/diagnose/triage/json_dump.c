// What `jcmd Thread.dump_to_file -format=json` writes.
#include "fuzz/base/pattern.h"
#include "fuzz/diagnose/triage/documents.h"

#include <jansson.h>
#include <string.h>

enum {
    LARGEST_DUMP = 256 << 20
};

typedef struct {
    document base;
    GString *text; // from the brace after "threadDump"
    unsigned depth;
    bool in_string;
    bool is_escaped;
} json_dump;

// The log goes on after the dump, so its end must be found before it is parsed.
static bool read_json(document *base, const char *text) {
    json_dump *self = (json_dump *)base;
    if (self->text->len == 0) {
        text = strchr(strstr(text, "\"threadDump\""), '{');
    }
    for (; *text != '\0' && (self->depth > 0 || self->text->len == 0); text++) {
        self->in_string ^= *text == '"' && !self->is_escaped;
        self->is_escaped = *text == '\\' && !self->is_escaped;
        self->depth += self->in_string ? 0 : (*text == '{') - (*text == '}');
        g_string_append_c(self->text, *text);
    }
    return self->depth > 0 && self->text->len < LARGEST_DUMP;
}

static void say(const document_sink *sink, const char *before, const json_t *value,
                const char *after) {
    if (json_is_string(value)) {
        g_autofree char *line = g_strconcat(before, json_string_value(value), after, NULL);
        sink->take_line(sink->context, line);
    }
}

static void say_thread(const document_sink *sink, const json_t *thread) {
    size_t index = 0;
    const json_t *each = NULL;
    say(sink, "\"", json_object_get(thread, "name"), "\"");
    say(sink, "java.lang.Thread.State: ", json_object_get(thread, "state"), "");
    json_array_foreach(json_object_get(thread, "stack"), index, each) {
        say(sink, "at ", each, "");
    }
    say(sink, "- blocked on ", json_object_get(thread, "blockedOn"), "");
    json_array_foreach(json_object_get(thread, "monitorsOwned"), index, each) {
        say(sink, "- locked ", json_array_get(json_object_get(each, "locks"), 0), "");
    }
}

static bool close_json(document *base) {
    g_autofree json_dump *self = (json_dump *)base;
    json_auto_t *dump = json_loadb(self->text->str, self->text->len, 0, NULL);
    g_string_free(self->text, true);
    say(&base->sink, "Full thread dump (", json_object_get(dump, "runtimeVersion"), ")");
    const json_t *containers = json_object_get(dump, "threadContainers");
    for (size_t i = 0; i < json_array_size(containers); i++) {
        const json_t *threads = json_object_get(json_array_get(containers, i), "threads");
        for (size_t j = 0; j < json_array_size(threads); j++) {
            say_thread(&base->sink, json_array_get(threads, j));
        }
    }
    return containers != NULL;
}

document *json_dump_open(const char *line, document_sink sink) {
    PATTERN(start, "^\\{? *\"threadDump\" *: *\\{");
    if ((*line != '"' && *line != '{') || !pattern_matches(&start, line)) {
        return NULL;
    }
    json_dump *self = g_new(json_dump, 1);
    *self = (json_dump){.base = {sink, read_json, close_json}, .text = g_string_new(NULL)};
    return &self->base;
}
