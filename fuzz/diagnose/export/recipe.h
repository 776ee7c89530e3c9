// The texts from which one plan's source is put together: the parts, and its check.
#pragma once

#include "fuzz/diagnose/export/features.h"
#include "fuzz/diagnose/export/sections.h"

typedef struct {
    plan plan; // without its idle steps
    GPtrArray *features;
    GPtrArray *parts;
    GPtrArray *checks;
    GPtrArray *sections;   // the parts, then the check's fragments, then the check; borrowed
    GHashTable *variables; // what each $name stands for
    char *obstacle;        // the first reason for which the plan has no source form, or NULL
} recipe;

recipe *recipe_new(const plan *wanted);
void recipe_free(recipe *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recipe, recipe_free)

void recipe_refuse(recipe *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

void recipe_set(recipe *self, const char *variable, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The text with its variables replaced. Free it.
char *recipe_expand(const recipe *self, const char *text);

// Whether the section has this word, once its variables are replaced. NULL is any word, or none.
bool recipe_section_has(const recipe *self, const section *which, const char *kind,
                        const char *word);

// The last such section, or NULL.
const section *recipe_find(const recipe *self, const char *kind, const char *word);

// Appends the text of every such section.
void recipe_append(GString *out, unsigned levels, const recipe *self, const char *kind,
                   const char *word);

// The same with $w for each worker in turn. `count` is the number of workers in that language.
void recipe_append_for_workers(GString *out, unsigned levels, recipe *self, const char *kind,
                               const char *count);
