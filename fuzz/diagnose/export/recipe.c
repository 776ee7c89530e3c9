#include "fuzz/diagnose/export/recipe.h"

#include "fuzz/diagnose/export/parts.h"

#include <fnmatch.h>

void recipe_refuse(recipe *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    self->obstacle = self->obstacle != NULL ? self->obstacle : g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

void recipe_set(recipe *self, const char *variable, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_insert(self->variables, g_strdup(variable), g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *recipe_expand(const recipe *self, const char *text) {
    GString *out = g_string_new(NULL);
    for (const char *sign = NULL; (sign = strchr(text, '$')) != NULL;) {
        g_autofree char *name = g_strndup(sign + 1, strspn(sign + 1, G_CSET_a_2_z "_"));
        const char *value = g_hash_table_lookup(self->variables, name);
        g_string_append_len(out, text, sign - text);
        g_string_append(out, value != NULL ? value : "$");
        text = sign + 1 + (value != NULL ? strlen(name) : 0);
    }
    return g_string_free(g_string_append(out, text), false);
}

bool recipe_section_has(const recipe *self, const section *which, const char *kind,
                        const char *word) {
    bool has = word == NULL;
    for (char **each = which->words; !has && section_is(which, kind) && *each != NULL; each++) {
        g_autofree char *expanded = recipe_expand(self, *each);
        has = g_str_equal(expanded, word);
    }
    return has && section_is(which, kind);
}

const section *recipe_find(const recipe *self, const char *kind, const char *word) {
    for (guint i = self->sections->len; i-- > 0;) {
        if (recipe_section_has(self, self->sections->pdata[i], kind, word)) {
            return self->sections->pdata[i];
        }
    }
    return NULL;
}

void recipe_append(GString *out, unsigned levels, const recipe *self, const char *kind,
                   const char *word) {
    for (guint i = 0; i < self->sections->len; i++) {
        const section *each = self->sections->pdata[i];
        if (recipe_section_has(self, each, kind, word)) {
            g_autofree char *text = recipe_expand(self, each->text);
            append_indented(out, levels, text);
        }
    }
}

void recipe_append_for_workers(GString *out, unsigned levels, recipe *self, const char *kind,
                               const char *count) {
    const section *found = recipe_find(self, kind, NULL);
    bool loops = found != NULL && self->plan.worker_count > 1 && strstr(found->text, "$w") != NULL;
    g_autofree char *head = g_strdup_printf("for (int i = 0; i < %s; i++) {", count);
    recipe_set(self, "w", loops ? "i" : "0");
    append_indented(out, levels, loops ? head : "");
    recipe_append(out, levels + loops, self, kind, NULL);
    append_indented(out, levels, loops ? "}" : "");
}

static bool begins_group(const section *which) {
    return section_is(which, "check") || section_is(which, "no-check") ||
           section_is(which, "fragment");
}

// Adds the sections of the group that begins at `first`, after those of the fragments that it uses.
// NOLINTNEXTLINE(misc-no-recursion): fragments are two deep
static void add_group(GPtrArray *out, const GPtrArray *checks, guint first) {
    guint end = first + 1;
    for (; end < checks->len && !begins_group(checks->pdata[end]); end++) {
        for (guint i = 0; i < first; i++) {
            const section *fragment = checks->pdata[i];
            if (section_is(fragment, "fragment") &&
                section_names(checks->pdata[end], "uses", fragment->words[0])) {
                add_group(out, checks, i);
            }
        }
    }
    for (guint i = first; i < end; i++) {
        g_ptr_array_add(out, checks->pdata[i]);
    }
}

// A signature may be a stranger's, so only the harness's own names are taken from it.
static void set_signature_variables(recipe *self) {
    g_auto(GStrv) fields = g_strsplit(self->plan.expect.signature, "/", 0);
    guint count = g_strv_length(fields);
    for (unsigned i = 0; count > 1 && i < OP_COUNT; i++) {
        if (g_str_equal(fields[1], operation_rows[i].name)) {
            recipe_set(self, "op", "%s", fields[1]);
            recipe_set(self, "op_list", "%s_list", fields[1]);
        }
    }
    g_hash_table_remove(self->variables, "event");
    for (unsigned i = EVENT_COUNT; count > 1 && i-- > 0;) {
        g_autofree char *enables = g_strconcat("enables:", event_rows[i].name, NULL);
        if (fnmatch(fields[1], event_rows[i].name, 0) == 0 &&
            features_have(self->features, enables)) {
            recipe_set(self, "event", "%s", event_rows[i].name);
        }
    }
    if (count > 0 && g_regex_match_simple("^[A-Z_]+\\z", fields[count - 1], G_REGEX_RAW, 0)) {
        recipe_set(self, "code", "%s", fields[count - 1]);
    }
}

// NULL if the plan has all that the group assumes, and else what it lacks or has too much.
static char *unmet_assumption(recipe *self, const GPtrArray *group) {
    set_signature_variables(self);
    for (guint i = 0; i < group->len; i++) {
        const section *each = group->pdata[i];
        if (section_is(each, "event")) {
            recipe_set(self, "event", "%s", each->words[0]);
        }
    }
    for (guint i = 0; i < group->len; i++) {
        const section *each = group->pdata[i];
        bool needs = section_is(each, "needs");
        for (char **word = each->words; (needs || section_is(each, "unless")) && *word; word++) {
            g_autofree char *feature = recipe_expand(self, *word);
            if (features_have(self->features, feature) != needs) {
                return g_strdup_printf("%s '%s'", needs ? "without" : "with", feature);
            }
        }
        if (strstr(each->text, "$code") != NULL &&
            !g_hash_table_contains(self->variables, "code")) {
            return g_strdup("that names no result code");
        }
    }
    return NULL;
}

static bool fits_signature(const section *head, const char *signature) {
    bool fits = false;
    for (char **pattern = head->words; *pattern != NULL; pattern++) {
        fits |= fnmatch(*pattern, signature, 0) == 0;
    }
    return fits && begins_group(head) && !section_is(head, "fragment");
}

static void choose_check(recipe *self, const GPtrArray *checks) {
    const char *signature = self->plan.expect.signature;
    g_autofree char *unmet = NULL;
    for (guint i = 0; i < checks->len; i++) {
        if (!fits_signature(checks->pdata[i], signature)) {
            continue;
        }
        if (section_is(checks->pdata[i], "no-check")) {
            break;
        }
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        add_group(group, checks, i);
        g_free(unmet);
        unmet = unmet_assumption(self, group);
        if (unmet == NULL) {
            g_ptr_array_extend(self->sections, group, NULL, NULL);
            return;
        }
    }
    if (unmet != NULL) {
        recipe_refuse(self, "the plain check of its symptom does not hold for a plan %s", unmet);
    }
    recipe_refuse(self, *signature == '\0' ? "the plan expects no one symptom"
                                           : "its symptom has no plain check");
}

recipe *recipe_new(const plan *wanted) {
    recipe *self = g_new0(recipe, 1);
    self->plan = plan_without_idle_steps(wanted);
    self->features = plan_features(&self->plan);
    self->checks = sections_parse(check_parts);
    self->parts = sections_parse(agent_parts);
    g_ptr_array_extend_and_steal(self->parts, sections_parse(java_parts));
    self->sections = g_ptr_array_new();
    self->variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_ptr_array_extend(self->sections, self->parts, NULL, NULL);
    recipe_set(self, "workers", "%u", wanted->worker_count);
    recipe_set(self, "self", wanted->worker_count == 1 ? "0" : "self");
    recipe_set(self, "worker", wanted->worker_count == 1 ? "0" : "worker(jni, thread)");
    choose_check(self, self->checks);
    if (wanted->jvm.load != LOAD_AT_START) {
        recipe_refuse(self, "its agent is not simply loaded as the JVM starts");
    }
    if (plan_names_carrier(&self->plan) && !features_have(self->features, "carriers")) {
        recipe_refuse(self, "it names a carrier that may not exist");
    }
    return self;
}

void recipe_free(recipe *self) {
    g_ptr_array_unref(self->features);
    g_ptr_array_unref(self->sections);
    g_ptr_array_unref(self->parts);
    g_ptr_array_unref(self->checks);
    g_hash_table_unref(self->variables);
    g_free(self->obstacle);
    g_free(self);
}
