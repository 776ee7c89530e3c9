#include "fuzz/judge/known/known.h"

#include "fuzz/base/resources.h"
#include "fuzz/base/text.h"
#include "fuzz/judge/known/line.h"
#include "fuzz/judge/known/ranges.h"
#include "fuzz/plan/format/context_text.h"

#include <string.h>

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
    known_line line;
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
    bool is_number = *number != '\0' && number[strspn(number, G_CSET_DIGITS)] == '\0';
    return is_number ? g_strconcat("JDK-", number, NULL) : g_strdup(id);
}

static listed_bug *find_bug(const known_list *self, const char *id) {
    g_autofree char *canonical = canonical_id(id);
    return g_hash_table_lookup(self->bugs, canonical);
}

static void add_entry(known_list *self, const char *id, const known_line *line, GArray *ranges) {
    listed_bug *bug = find_bug(self, id);
    if (bug == NULL) {
        g_autofree char *canonical = canonical_id(id);
        char *key = g_string_chunk_insert(self->strings, canonical);
        bug = g_new(listed_bug, 1);
        *bug = (listed_bug){.id = key, .description = ""};
        g_hash_table_insert(self->bugs, key, bug);
    }
    if (bug->target == NULL) {
        bug->target = line->target;
    }
    if (*bug->description == '\0') {
        bug->description = line->description;
    }
    entry added = {bug, *line, g_pattern_spec_new(line->signature), g_array_ref(ranges)};
    g_array_append_val(self->entries, added);
}

static bool add_line(known_list *self, const char *text, GError **error) {
    known_line line;
    if (!known_line_parse(g_string_chunk_insert(self->strings, text), &line, error)) {
        return false;
    }
    g_auto(GStrv) ids = g_strsplit(line.bugs, ",", MOST_BUGS_IN_A_LINE);
    for (char **id = ids; *id != NULL; id++) {
        if (!known_is_word(*id)) {
            return fail_usage(error, "'%s' is not a bug id; write a number or one word", *id);
        }
    }
    g_autoptr(GArray) ranges = ranges_parse(line.versions, error);
    for (char **id = ids; ranges != NULL && *id != NULL; id++) {
        add_entry(self, *id, &line, ranges);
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

// Each condition that is NULL holds for every entry.
typedef struct {
    const listed_bug *bug;
    const char *signature;
    const context_set *context;
    const jdk_version *version;
} query;

// The first entry after `after` that meets the conditions; NULL begins at the top.
static const entry *next_entry(const known_list *self, query wanted, const entry *after) {
    const entry *entries = (const entry *)self->entries->data;
    for (size_t i = after == NULL ? 0 : (size_t)(after - entries) + 1; i < self->entries->len;
         i++) {
        const entry *each = &entries[i];
        if ((wanted.bug == NULL || each->bug == wanted.bug) &&
            (wanted.context == NULL ||
             (each->line.excuses && context_has_all(*wanted.context, each->line.needs))) &&
            (wanted.version == NULL || ranges_contain(each->ranges, *wanted.version)) &&
            (wanted.signature == NULL ||
             g_pattern_spec_match_string(each->pattern, wanted.signature))) {
            return each;
        }
    }
    return NULL;
}

#define FOR_ENTRIES(each, list, ...)                                                               \
    for (const entry *(each) = NULL;                                                               \
         ((each) = next_entry(list, (query){__VA_ARGS__}, each)) != NULL;)

const char *known_label(const known_list *self, const char *signature, context_set context,
                        jdk_version version) {
    const entry *found = next_entry(self, (query){NULL, signature, &context, &version}, NULL);
    return found == NULL ? NULL : found->bug->id;
}

bool known_has_bug(const known_list *self, const char *bug) {
    return find_bug(self, bug) != NULL;
}

const char *known_description(const known_list *self, const char *bug) {
    const listed_bug *listed = find_bug(self, bug);
    return listed == NULL ? "" : listed->description;
}

bool known_bug_has(const known_list *self, const char *bug, const char *signature,
                   context_set context) {
    const listed_bug *listed = find_bug(self, bug);
    return listed != NULL &&
           next_entry(self, (query){listed, signature, &context, NULL}, NULL) != NULL;
}

static bool fits(const entry *each, const expectation *expect) {
    return g_pattern_spec_match_string(each->pattern, expect->signature) ||
           g_pattern_match_simple(expect->signature, each->line.signature);
}

// Whether another bug accounts for more of the expected context than this entry does.
static bool has_closer_rival(const known_list *self, const entry *own, const expectation *expect) {
    FOR_ENTRIES(each, self, .context = &expect->with) {
        if (each->bug != own->bug && fits(each, expect) &&
            context_has_all(each->line.needs, own->line.needs) &&
            !context_has_all(own->line.needs, each->line.needs)) {
            return true;
        }
    }
    return false;
}

bool known_bug_is_expected(const known_list *self, const char *bug, const expectation *expect) {
    FOR_ENTRIES(each, self, .context = &expect->with) {
        if (each->bug == find_bug(self, bug) && fits(each, expect) &&
            !has_closer_rival(self, each, expect)) {
            return true;
        }
    }
    return false;
}

bool known_bug_affects(const known_list *self, const char *bug, jdk_version version) {
    const listed_bug *listed = find_bug(self, bug);
    return listed != NULL &&
           next_entry(self, (query){.bug = listed, .version = &version}, NULL) != NULL;
}

expectation known_expectation(const known_list *self, const violation *found, jdk_version version) {
    expectation expect = {0};
    g_strlcpy(expect.signature, found->signature, sizeof expect.signature);
    const entry *cause =
        next_entry(self, (query){NULL, found->signature, &found->context, &version}, NULL);
    if (cause != NULL) {
        expect.with = cause->line.needs;
        return expect;
    }
    FOR_ENTRIES(other, self, .signature = found->signature) {
        if (!context_has_any(other->line.needs, expect.without)) {
            expect.without = context_union(
                expect.without, context_first(context_minus(other->line.needs, found->context)));
        }
    }
    return expect;
}

static bool may_begin_with(const char *pattern, const char *stem) {
    return strncmp(pattern, stem, MIN(strcspn(pattern, "*?"), strlen(stem))) == 0;
}

GPtrArray *known_resembling(const known_list *self, const char *stem, context_set context,
                            jdk_version version) {
    GPtrArray *bugs = g_ptr_array_new();
    FOR_ENTRIES(each, self, .context = &context, .version = &version) {
        if (may_begin_with(each->line.signature, stem) &&
            !g_ptr_array_find(bugs, each->bug->id, NULL)) {
            g_ptr_array_add(bugs, (char *)each->bug->id);
        }
    }
    return bugs;
}

GArray *known_excuses(const known_list *self, invariant_id invariant, jdk_version version) {
    GArray *contexts = g_array_new(false, false, sizeof(context_set));
    const char *name = invariant_rows[invariant].name;
    FOR_ENTRIES(each, self, .version = &version) {
        const char *pattern = each->line.signature;
        if (each->line.excuses && strcspn(pattern, "/") == strlen(name) &&
            g_str_has_prefix(pattern, name)) {
            g_array_append_val(contexts, each->line.needs);
        }
    }
    return contexts;
}

bool known_find(const known_list *self, const char *signature, const context_set *context,
                const jdk_version *version, known_match *match) {
    const entry *covering =
        version == NULL ? NULL : next_entry(self, (query){NULL, signature, context, version}, NULL);
    const entry *found = covering != NULL
                             ? covering
                             : next_entry(self, (query){NULL, signature, context, NULL}, NULL);
    if (found != NULL) {
        const known_line *line = &found->line;
        *match = (known_match){
            .bug = found->bug->id,
            .versions = line->versions,
            .target = line->target != NULL ? line->target : found->bug->target,
            .description = *line->description != '\0' ? line->description : found->bug->description,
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
            bug = json_pack("{s:s, s:s?, s:{}, s:s, s:[], s:[]}", "id", each->bug->id, "target",
                            each->bug->target, "versions", "description", each->bug->description,
                            "signatures", "needs");
            json_object_set(by_id, each->bug->id, bug);
            json_array_append_new(bugs, bug);
        }
        json_object_set_new(json_object_get(bug, "versions"), each->line.versions, json_null());
        json_array_append_new(json_object_get(bug, "signatures"),
                              json_string(each->line.signature));
        g_autofree char *needs = context_text(each->line.needs);
        json_array_append_new(json_object_get(bug, "needs"), json_string(needs));
    }
    for (size_t i = 0; i < json_array_size(bugs); i++) {
        join_versions(json_array_get(bugs, i));
    }
    return bugs;
}
