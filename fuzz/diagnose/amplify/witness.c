#include "fuzz/diagnose/amplify/witness.h"

#include "agents/amplify/table.h"

#include <string.h>

enum {
    MOST_FRAMES = 8
};

char *witness_log_flag(const char *folder) {
    return g_strdup_printf("-XX:LogFile=%s/vm-%%p.log", folder);
}

// The log is XML, but it has no end if the JVM was killed.
static char *frame_in(const char *line) {
    GString *frame = g_string_new(line);
    g_string_replace(frame, "&lt;", "<", 0);
    g_string_replace(frame, "&gt;", ">", 0);
    return g_string_free(frame, false);
}

static GStrv stack_in(const char *dump, int thread) {
    g_autofree char *header =
        g_strdup_printf(" nid=(?:%d|%#x) .*\\n((?:[ \\t].*\\n)*)", thread, (unsigned)thread);
    g_auto(GStrv) parts = g_regex_split_simple(header, dump, G_REGEX_RAW, 0);
    g_auto(GStrv) lines = g_strsplit(g_strv_length(parts) > 1 ? parts[1] : "", "\n", -1);
    g_autoptr(GStrvBuilder) frames = g_strv_builder_new();
    unsigned count = 0;
    for (char **line = lines; *line != NULL && count < MOST_FRAMES; line++) {
        if (g_str_has_prefix(*line, "\tat ")) {
            g_autofree char *frame = frame_in(*line + strlen("\tat "));
            g_strv_builder_add(frames, frame);
            count++;
        }
    }
    return g_strv_builder_end(frames);
}

void witness_read_stacks(const char *folder, const GArray *witnesses, GPtrArray *stacks) {
    const witness *all = (const witness *)witnesses->data;
    for (unsigned i = 0; i < witnesses->len; i++) {
        unsigned earlier = 0;
        for (unsigned j = 0; j < i; j++) {
            earlier += all[j].process == all[i].process;
        }
        g_autofree char *path = g_strdup_printf("%s/vm-pid%d.log", folder, all[i].process);
        g_autofree char *log = NULL;
        g_file_get_contents(path, &log, NULL, NULL);
        g_auto(GStrv) dumps = g_strsplit(log != NULL ? log : "", "Full thread dump", -1);
        g_auto(GStrv) stack =
            earlier + 1 < g_strv_length(dumps) ? stack_in(dumps[earlier + 1], all[i].thread) : NULL;
        if (stack != NULL && *stack != NULL &&
            !g_ptr_array_find_with_equal_func(stacks, stack, (GEqualFunc)g_strv_equal, NULL)) {
            g_ptr_array_add(stacks, g_steal_pointer(&stack));
        }
    }
}
