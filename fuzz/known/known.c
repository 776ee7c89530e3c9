#include "fuzz/known/known.h"

#include "fuzz/base/resources.h"
#include "fuzz/base/text.h"
#include "fuzz/known/ranges.h"

#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

enum {
    LARGEST_FILE = 4 << 20,
    MOST_BUGS_IN_A_LINE = 16
};

typedef struct {
    const char *id;
    const char *target;
    const char *description;
} listed_bug;

typedef struct {
    listed_bug *bug;
    const char *signature;
    const char *versions;
    const char *target;
    const char *description;
    GPatternSpec *pattern;
    GArray *ranges;
} entry;

struct known_list {
    GStringChunk *strings;
    GHashTable *bugs; // id -> listed_bug
    GArray *entries;
};

static void clear_entry(void *data) {
    entry *self = data;
    g_pattern_spec_free(self->pattern);
    g_array_unref(self->ranges);
}

static char *canonical_id(const char *id) {
    const char *number = g_ascii_strncasecmp(id, "JDK-", 4) == 0 ? id + 4 : id;
    bool is_number = *number != '\0' && number[strspn(number, DIGITS)] == '\0';
    return is_number ? g_strconcat("JDK-", number, NULL) : g_strdup(id);
}

static listed_bug *find_bug(const known_list *self, const char *id) {
    g_autofree char *canonical = canonical_id(id);
    return g_hash_table_lookup(self->bugs, canonical);
}

static void add_entry(known_list *self, const char *id, entry line) {
    line.bug = find_bug(self, id);
    if (line.bug == NULL) {
        g_autofree char *canonical = canonical_id(id);
        char *key = g_string_chunk_insert(self->strings, canonical);
        line.bug = g_new(listed_bug, 1);
        *line.bug = (listed_bug){.id = key, .description = ""};
        g_hash_table_insert(self->bugs, key, line.bug);
    }
    if (line.bug->target == NULL) {
        line.bug->target = line.target;
    }
    if (*line.bug->description == '\0') {
        line.bug->description = line.description;
    }
    line.pattern = g_pattern_spec_new(line.signature);
    g_array_ref(line.ranges);
    g_array_append_val(self->entries, line);
}

// Cuts the next word off `*rest`.
static char *take_word(char **rest) {
    char *word = *rest;
    char *end = word + strcspn(word, BLANKS);
    *rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static bool is_word(const char *text) {
    return g_ascii_isalnum(*text) &&
           text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z DIGITS "-_.#/:")] == '\0';
}

static bool add_line(known_list *self, const char *text, GError **error) {
    char *rest = g_string_chunk_insert(self->strings, text);
    entry line = {.signature = take_word(&rest)};
    g_auto(GStrv) ids = g_strsplit(take_word(&rest), ",", MOST_BUGS_IN_A_LINE);
    line.versions = take_word(&rest);
    if (*line.versions == '\0') {
        return fail_usage(
            error, "'%.200s' lacks a column; write SIGNATURE BUG VERSIONS description", text);
    }
    if (g_str_has_prefix(rest, "target=")) {
        line.target = take_word(&rest) + strlen("target=");
        if (!is_word(line.target)) {
            return fail_usage(error, "'%s' is not a target; see 'jvmti-fuzz list'", line.target);
        }
    }
    line.description = rest;
    for (char **id = ids; *id != NULL; id++) {
        if (!is_word(*id)) {
            return fail_usage(error, "'%s' is not a bug id; write a number or one word", *id);
        }
    }
    g_autoptr(GArray) ranges = ranges_parse(line.versions, error);
    line.ranges = ranges;
    for (char **id = ids; ranges != NULL && *id != NULL; id++) {
        add_entry(self, *id, line);
    }
    return ranges != NULL;
}

bool known_add_text(known_list *self, const char *text, const char *name, GError **error) {
    g_autofree char *copy = g_strdup(text);
    char *rest = copy;
    for (unsigned number = 1; rest != NULL; number++) {
        char *line = g_strstrip(text_clean_line(strsep(&rest, "\n")));
        if (*line != '\0' && *line != '#' && !add_line(self, line, error)) {
            g_prefix_error(error, "%s:%u: ", name, number);
            return false;
        }
    }
    return true;
}

bool known_add_file(known_list *self, const char *path, GError **error) {
    g_autofree char *text = text_read_file(path, "list of known bugs", LARGEST_FILE, error);
    return text != NULL && known_add_text(self, text, path, error);
}

known_list *known_open(const char *option, GError **error) {
    known_list *self = g_new(known_list, 1);
    self->strings = g_string_chunk_new(4096);
    self->bugs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    self->entries = g_array_new(false, false, sizeof(entry));
    g_array_set_clear_func(self->entries, clear_entry);
    if (g_strcmp0(option, "none") == 0) {
        return self;
    }
    // The first line that matches gives the label, and a team wants to see its own ids.
    g_autofree char *shipped = resource_path("corpus/known-bugs.txt");
    if ((option == NULL || known_add_file(self, option, error)) &&
        known_add_file(self, shipped, error)) {
        return self;
    }
    known_close(self);
    return NULL;
}

void known_close(known_list *self) {
    if (self != NULL) {
        g_array_unref(self->entries);
        g_hash_table_unref(self->bugs);
        g_string_chunk_free(self->strings);
        g_free(self);
    }
}

// The first entry that meets every condition that is not NULL.
static const entry *find_entry(const known_list *self, const listed_bug *bug, const char *signature,
                               const jdk_version *version) {
    for (unsigned i = 0; i < self->entries->len; i++) {
        const entry *each = &g_array_index(self->entries, entry, i);
        if ((bug == NULL || each->bug == bug) &&
            (version == NULL || ranges_contain(each->ranges, *version)) &&
            (signature == NULL || g_pattern_spec_match_string(each->pattern, signature))) {
            return each;
        }
    }
    return NULL;
}

const char *known_label(const known_list *self, const char *signature, jdk_version version) {
    const entry *found = find_entry(self, NULL, signature, &version);
    return found == NULL ? NULL : found->bug->id;
}

bool known_has_bug(const known_list *self, const char *bug) {
    return find_bug(self, bug) != NULL;
}

bool known_bug_has(const known_list *self, const char *bug, const char *signature) {
    const listed_bug *listed = find_bug(self, bug);
    return listed != NULL && find_entry(self, listed, signature, NULL) != NULL;
}

bool known_bug_affects(const known_list *self, const char *bug, jdk_version version) {
    const listed_bug *listed = find_bug(self, bug);
    return listed != NULL && find_entry(self, listed, NULL, &version) != NULL;
}

bool known_find(const known_list *self, const char *signature, const jdk_version *version,
                known_match *match) {
    const entry *covering = version == NULL ? NULL : find_entry(self, NULL, signature, version);
    const entry *found = covering != NULL ? covering : find_entry(self, NULL, signature, NULL);
    if (found != NULL) {
        *match = (known_match){
            .bug = found->bug->id,
            .versions = found->versions,
            .target = found->target != NULL ? found->target : found->bug->target,
            .description =
                *found->description != '\0' ? found->description : found->bug->description,
            .in_range = covering != NULL,
        };
    }
    return found != NULL;
}

// Turns the set under "versions" into its comma-separated text.
static void join_versions(json_t *bug) {
    g_autoptr(GString) joined = g_string_new(NULL);
    const char *versions = NULL;
    json_t *unused = NULL;
    json_object_foreach(json_object_get(bug, "versions"), versions, unused) {
        g_string_append_printf(joined, "%s%s", joined->len > 0 ? "," : "", versions);
    }
    json_object_set_new(bug, "versions", json_string(joined->str));
}

json_t *known_describe(const known_list *self) {
    json_t *bugs = json_array();
    json_auto_t *by_id = json_object();
    for (unsigned i = 0; i < self->entries->len; i++) {
        const entry *each = &g_array_index(self->entries, entry, i);
        json_t *bug = json_object_get(by_id, each->bug->id);
        if (bug == NULL) {
            bug = json_pack("{s:s, s:s?, s:{}, s:s, s:[]}", "id", each->bug->id, "target",
                            each->bug->target, "versions", "description", each->bug->description,
                            "signatures");
            json_object_set(by_id, each->bug->id, bug);
            json_array_append_new(bugs, bug);
        }
        json_object_set_new(json_object_get(bug, "versions"), each->versions, json_null());
        json_array_append_new(json_object_get(bug, "signatures"), json_string(each->signature));
    }
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        join_versions(json_array_get(bugs, i));
    }
    return bugs;
}
