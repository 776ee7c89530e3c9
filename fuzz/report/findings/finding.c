#include "fuzz/report/findings/finding.h"

#include "fuzz/base/text.h"
#include "fuzz/report/findings/values.h"

#include <stddef.h>

typedef enum {
    EMPTY_IS_TEXT,
    EMPTY_IS_NULL,
    EMPTY_IS_ABSENT,
} empty_form;

#define TEXT(name, form) {#name, offsetof(finding, name), EMPTY_IS_##form}

static const struct {
    const char *name;
    size_t offset;
    empty_form empty;
} text_fields[] = {
    TEXT(id, ABSENT),        TEXT(invariant, TEXT),
    TEXT(signature, TEXT),   TEXT(context, ABSENT),
    TEXT(seed, TEXT),        TEXT(expected, TEXT),
    TEXT(actual, TEXT),      TEXT(section, TEXT),
    TEXT(clause, TEXT),      TEXT(jdk, TEXT),
    TEXT(jdk_home, TEXT),    TEXT(build, TEXT),
    TEXT(known, NULL),       TEXT(known_description, ABSENT),
    TEXT(stack, ABSENT),     TEXT(missing, ABSENT),
    TEXT(target, ABSENT),    TEXT(example, ABSENT),
    TEXT(last_seen, ABSENT),
};

static const char *const blame_names[] = {"vm", "agent", "cannot tell"};

static const char **text_field(const finding *self, size_t index) {
    return (const char **)((const char *)self + text_fields[index].offset);
}

static void free_build(void *build) {
    json_decref(((build_sightings *)build)->excused);
    g_free(build);
}

finding *finding_new(void) {
    return finding_from_json(NULL);
}

finding *finding_copy(const finding *self) {
    finding *copy = g_memdup2(self, sizeof *self);
    copy->texts = g_string_chunk_new(1024);
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        *text_field(copy, i) = finding_text(copy, *text_field(self, i));
    }
    copy->interleaving = interleaving_copy(self->interleaving);
    copy->flags = g_ptr_array_copy(self->flags, text_copy, NULL);
    copy->replay_arguments = g_ptr_array_copy(self->replay_arguments, text_copy, NULL);
    copy->files = g_ptr_array_copy(self->files, text_copy, NULL);
    copy->explanation = json_deep_copy(self->explanation);
    copy->builds = g_ptr_array_new_with_free_func(free_build);
    FOR_EACH(const build_sightings, build, self->builds) {
        finding_add_build(copy, build->name, build->known, build->count, build->excused);
    }
    return copy;
}

void finding_free(finding *self) {
    interleaving_free(self->interleaving);
    g_ptr_array_unref(self->flags);
    g_ptr_array_unref(self->replay_arguments);
    g_ptr_array_unref(self->files);
    g_ptr_array_unref(self->builds);
    json_decref(self->explanation);
    g_string_chunk_free(self->texts);
    g_free(self);
}

const char *finding_text(finding *self, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text == NULL ? "" : text, -1);
    return g_string_chunk_insert(self->texts, valid);
}

void finding_add_build(finding *self, const char *name, const char *known, int64_t count,
                       const json_t *excused) {
    build_sightings added = {finding_text(self, name), finding_text(self, known), count,
                             json_deep_copy(excused)};
    g_ptr_array_add(self->builds, g_memdup2(&added, sizeof added));
}

GPtrArray *finding_list_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

bool finding_is_known(const finding *self) {
    return *self->known != '\0';
}

bool finding_fails(const finding *self) {
    return self->builds->len > 0 ? self->fails : !finding_is_known(self);
}

static json_t *sightings_to_json(const finding *self) {
    json_t *builds = json_object();
    FOR_EACH(const build_sightings, build, self->builds) {
        json_object_set_new(builds, build->name,
                            json_pack("{s:I, s:s?, s:o*}", "count", (json_int_t)build->count,
                                      "known", *build->known == '\0' ? NULL : build->known,
                                      "excused", json_deep_copy(build->excused)));
    }
    bool is_compared = self->change.kind != CHANGE_NONE;
    return json_pack("{s:b, s:I, s:o, s:b, s:s*, s:o*}", "fails", self->fails, "count",
                     (json_int_t)self->count, "jdks", builds, "earlier_run",
                     self->is_of_earlier_run, "change",
                     is_compared ? change_name(self->change.kind) : NULL, "rates",
                     is_compared ? change_rates_to_json(self->change) : NULL);
}

json_t *finding_to_json(const finding *self) {
    if (self == NULL) {
        return NULL;
    }
    json_t *value = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        const char *text = *text_field(self, i);
        if (*text != '\0' || text_fields[i].empty != EMPTY_IS_ABSENT) {
            json_object_set_new(value, text_fields[i].name,
                                *text == '\0' && text_fields[i].empty == EMPTY_IS_NULL
                                    ? json_null()
                                    : json_string(text));
        }
    }
    json_object_update_new(
        value, json_pack("{s:s, s:s, s:o, s:o, s:o, s:o*, s:o*, s:o*}", "level",
                         self->is_specified ? "spec" : "expected", "suspect",
                         blame_names[self->suspect], "flags", value_of_texts(self->flags),
                         "replay_arguments", value_of_texts(self->replay_arguments), "interleaving",
                         interleaving_to_json(self->interleaving), "first_s",
                         self->first_s > 0 ? json_real(self->first_s) : NULL, "confirmed",
                         self->confirmed == CONFIRMATION_UNTRIED
                             ? NULL
                             : json_boolean(self->confirmed == CONFIRMATION_SUCCEEDED),
                         "explanation", json_deep_copy(self->explanation)));
    if (*self->example != '\0') {
        json_object_update_new(value, json_pack("{s:I, s:I, s:o}", "found", (json_int_t)self->found,
                                                "revision", (json_int_t)self->revision, "files",
                                                value_of_texts(self->files)));
    }
    if (self->builds->len > 0) {
        json_object_update_new(value, sightings_to_json(self));
    }
    return value;
}

static GPtrArray *texts_in(const json_t *value, const char *field) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    value_add_texts(texts, json_object_get(value, field));
    return texts;
}

finding *finding_from_json(const json_t *value) {
    const json_t *confirmed = json_object_get(value, "confirmed");
    finding *self = g_new(finding, 1);
    *self =
        (finding){.is_specified = g_str_equal(field_text(value, "level"), "spec"),
                  .interleaving = interleaving_from_json(json_object_get(value, "interleaving")),
                  .flags = texts_in(value, "flags"),
                  .replay_arguments = texts_in(value, "replay_arguments"),
                  .first_s = field_number(value, "first_s"),
                  .suspect = BLAME_OPEN,
                  .confirmed = json_is_true(confirmed)    ? CONFIRMATION_SUCCEEDED
                               : json_is_false(confirmed) ? CONFIRMATION_FAILED
                                                          : CONFIRMATION_UNTRIED,
                  .explanation = json_deep_copy(json_object_get(value, "explanation")),
                  .files = texts_in(value, "files"),
                  .found = field_integer(value, "found"),
                  .revision = field_integer(value, "revision"),
                  .builds = g_ptr_array_new_with_free_func(free_build),
                  .count = field_integer(value, "count"),
                  .fails = json_is_true(json_object_get(value, "fails")),
                  .is_of_earlier_run = json_is_true(json_object_get(value, "earlier_run")),
                  .change = change_from_json(value, json_object_get(value, "rates")),
                  .texts = g_string_chunk_new(1024)};
    for (size_t i = 0; i < G_N_ELEMENTS(text_fields); i++) {
        *text_field(self, i) = finding_text(self, field_text(value, text_fields[i].name));
    }
    while (self->suspect > BLAME_VM &&
           !g_str_equal(field_text(value, "suspect"), blame_names[self->suspect])) {
        self->suspect--;
    }
    FOR_FIELDS(name, build, json_object_get(value, "jdks")) {
        finding_add_build(self, name, field_text(build, "known"), field_integer(build, "count"),
                          json_object_get(build, "excused"));
    }
    return self;
}
