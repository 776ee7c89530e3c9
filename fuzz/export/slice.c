#include "fuzz/export/slice.h"

#include <string.h>

// NOLINTBEGIN(bugprone-macro-parentheses): a type and a declared name cannot have any.
#define FOR_EACH(type, item, array)                                                                \
    for (type **item##_at = (type **)(array)->pdata, *item = NULL;                                 \
         (guint)(item##_at - (type **)(array)->pdata) < (array)->len && (item = *item##_at);       \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    chunked_file *file;
    chunk *chunk;
} place;

struct slice {
    GPtrArray *files;
    GHashTable *places; // for each name, an array of those that define or declare it
};

slice *slice_new(void) {
    slice *self = g_new0(slice, 1);
    self->files = g_ptr_array_new_with_free_func((GDestroyNotify)chunks_free);
    self->places =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    return self;
}

void slice_free(slice *self) {
    g_hash_table_unref(self->places);
    g_ptr_array_unref(self->files);
    g_free(self);
}

static bool is_header(const chunked_file *file) {
    return g_str_has_suffix(file->path, ".h");
}

static bool is_public_definition(const place *at) {
    return !is_header(at->file) && !at->chunk->is_private;
}

static place *public_definition(const slice *self, const char *name) {
    const GPtrArray *places = g_hash_table_lookup(self->places, name);
    for (guint i = places == NULL ? 0 : places->len; i > 0; i--) {
        if (is_public_definition(places->pdata[i - 1])) {
            return places->pdata[i - 1];
        }
    }
    return NULL;
}

void slice_add(slice *self, const char *path, const char *text) {
    chunked_file *file = chunks_parse(path, text);
    g_ptr_array_add(self->files, file);
    FOR_EACH(chunk, part, file->chunks) {
        FOR_EACH(char, name, part->defined) {
            if (!g_hash_table_contains(self->places, name)) {
                g_hash_table_insert(self->places, name, g_ptr_array_new_with_free_func(g_free));
            }
            g_ptr_array_add(g_hash_table_lookup(self->places, name),
                            g_memdup2(&(place){file, part}, sizeof(place)));
        }
    }
}

const char *slice_definition(const slice *self, const char *name) {
    const place *found = public_definition(self, name);
    return found == NULL ? NULL : found->chunk->text;
}

void slice_rewrite(slice *self, const char *name, const char *text) {
    chunk *old = public_definition(self, name)->chunk;
    g_autoptr(chunked_file) parsed = chunks_parse(name, text);
    g_free(old->text);
    g_ptr_array_unref(old->used);
    old->text = g_strdup(text);
    old->used = g_ptr_array_ref(((chunk *)parsed->chunks->pdata[0])->used);
}

static chunked_file *included_file(const slice *self, const char *include) {
    FOR_EACH(chunked_file, file, self->files) {
        g_autofree char *quoted = g_strdup_printf("\"%s\"", file->path);
        if (g_str_equal(include, quoted)) {
            return file;
        }
    }
    return NULL;
}

static bool is_kept(const chunked_file *file) {
    FOR_EACH(chunk, part, file->chunks) {
        if (part->is_kept) {
            return true;
        }
    }
    return false;
}

static void keep_chunk(slice *self, chunked_file *file, chunk *part);

// A file's frame: its structural chunks, and those of the headers that it includes.
static void keep_frame(slice *self, chunked_file *file, GHashTable *visited) {
    if (file == NULL || !g_hash_table_add(visited, file)) {
        return;
    }
    FOR_EACH(chunk, part, file->chunks) {
        if (part->is_structural && part->used->len > 0) {
            keep_chunk(self, file, part);
        }
    }
    FOR_EACH(char, include, file->includes) {
        keep_frame(self, included_file(self, include), visited);
    }
}

static void keep_name(slice *self, const chunked_file *user, const char *name) {
    const GPtrArray *places = g_hash_table_lookup(self->places, name);
    if (places == NULL) {
        return;
    }
    bool is_users_own = false;
    FOR_EACH(place, at, places) {
        is_users_own |=
            user != NULL && at->file == user && !is_header(user) && at->chunk->is_private;
    }
    FOR_EACH(place, at, places) {
        if (is_users_own ? at->file == user
                         : is_header(at->file) || at == public_definition(self, name)) {
            keep_chunk(self, at->file, at->chunk);
        }
    }
}

static void keep_chunk(slice *self, chunked_file *file, chunk *part) {
    if (part->is_kept) {
        return;
    }
    bool is_first = !is_kept(file);
    part->is_kept = true;
    if (is_first) {
        g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
        keep_frame(self, file, visited);
    }
    FOR_EACH(char, name, part->used) {
        if (!names_have(part->defined, name)) {
            keep_name(self, file, name);
        }
    }
}

void slice_keep(slice *self, const char *pattern) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, self->places);
    for (gpointer name = NULL; g_hash_table_iter_next(&names, &name, NULL);) {
        if (g_pattern_match_simple(pattern, name) && public_definition(self, name) != NULL) {
            keep_name(self, NULL, name);
        }
    }
}

static void append_heading(GString *text, const chunked_file *file) {
    g_string_append_printf(text, "\n// ======== %s ========\n", file->path);
}

static void append_kept(GString *text, const chunked_file *file) {
    FOR_EACH(chunk, part, file->chunks) {
        if ((part->is_kept || part->is_structural) && *part->text != '\0') {
            g_string_append_printf(text, "\n%s", part->text);
        }
    }
}

static void append_header(const slice *self, chunked_file *file, GHashTable *done, GString *text) {
    if (file == NULL || !g_hash_table_add(done, file)) {
        return;
    }
    FOR_EACH(char, include, file->includes) {
        append_header(self, included_file(self, include), done, text);
    }
    if (is_kept(file)) {
        append_heading(text, file);
        append_kept(text, file);
    }
}

// Those of the project's headers are followed, since a file may rely on what they include.
static void collect_system_includes(const slice *self, chunked_file *file, GHashTable *done,
                                    GTree *names) {
    if (file == NULL || !g_hash_table_add(done, file)) {
        return;
    }
    FOR_EACH(char, include, file->includes) {
        if (*include == '<') {
            g_tree_insert(names, include, NULL);
        }
        collect_system_includes(self, included_file(self, include), done, names);
    }
}

static gboolean append_include(gpointer name, gpointer unused, gpointer text) {
    (void)unused;
    g_string_append_printf(text, "#include %s\n", (const char *)name);
    return false;
}

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(a, b);
}

void slice_append_headers(const slice *self, GString *text) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GTree) names = g_tree_new(compare_names);
    FOR_EACH(chunked_file, file, self->files) {
        collect_system_includes(self, is_kept(file) ? file : NULL, done, names);
    }
    g_tree_foreach(names, append_include, text);
    g_hash_table_remove_all(done);
    FOR_EACH(chunked_file, file, self->files) {
        append_header(self, is_header(file) ? file : NULL, done, text);
    }
}

// Whether a header, or a file before this one, also defines the name.
static bool is_taken(const slice *self, const chunked_file *file, const char *name) {
    bool is_earlier = true;
    const GPtrArray *places = g_hash_table_lookup(self->places, name);
    FOR_EACH(place, at, places) {
        is_earlier &= at->file != file;
        if (at->file != file && at->chunk->is_kept && (is_earlier || is_header(at->file))) {
            return true;
        }
    }
    return false;
}

static void append_source(const slice *self, const chunked_file *file, guint number,
                          GString *text) {
    g_autoptr(GString) after = g_string_new(NULL);
    append_heading(text, file);
    FOR_EACH(chunk, part, file->chunks) {
        FOR_EACH(char, name, part->defined) {
            if (!part->is_kept || !part->is_private || !is_taken(self, file, name)) {
                continue;
            }
            g_autofree char *definition = g_strconcat("#define ", name, NULL);
            if (strstr(part->text, definition) != NULL) {
                g_string_append_printf(text, "#undef %s\n", name);
            } else {
                g_string_append_printf(text, "%s %s_%u\n", definition, name, number);
                g_string_append_printf(after, "#undef %s\n", name);
            }
        }
    }
    append_kept(text, file);
    g_string_append(text, after->str);
}

void slice_append_sources(const slice *self, const char *const *prefixes, GString *text) {
    for (guint i = 0; i < self->files->len; i++) {
        const chunked_file *file = self->files->pdata[i];
        for (const char *const *prefix = prefixes; *prefix != NULL; prefix++) {
            if (g_str_has_prefix(file->path, *prefix) && !is_header(file) && is_kept(file)) {
                append_source(self, file, i, text);
            }
        }
    }
}
