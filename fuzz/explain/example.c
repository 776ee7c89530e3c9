#include "fuzz/explain/example.h"

#include "fuzz/base/duration.h"
#include "fuzz/explain/excerpt.h"
#include "fuzz/explain/narrate.h"
#include "fuzz/plan/seed.h"
#include "fuzz/plan/text.h"

#include <string.h>

// Takes the text, which may be NULL.
static void add_file(finding_example *self, const char *name, const char *text) {
    if (text != NULL) {
        self->files[self->file_count++] = (store_file){name, text, strlen(text)};
    }
}

static json_t *any_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

static json_t *flags_of(const runner *source) {
    g_autoptr(GPtrArray) flags =
        launch_flags(source->jdk, &source->plan.jvm, &source->options.extras);
    json_t *list = json_array();
    for (guint i = 0; i < flags->len; i++) {
        json_array_append_new(list, any_text(flags->pdata[i]));
    }
    return list;
}

// What the user gave that a seed must not carry.
static json_t *replay_arguments_of(const launch_extras *extras) {
    json_t *list = json_array();
    for (char **word = extras->jvm_arguments; word != NULL && *word != NULL; word++) {
        g_autofree char *option = g_strconcat("--jvm-arg=", *word, NULL);
        json_array_append_new(list, any_text(option));
    }
    if (extras->scenario_jar != NULL) {
        g_autofree char *option =
            g_strdup_printf("--scenario=%s:%s", extras->scenario_jar, extras->scenario_class);
        json_array_append_new(list, any_text(option));
    }
    return list;
}

finding_example *example_new(const runner *source, const violation *found, int64_t age,
                             const known_list *known) {
    enum {
        WARMUP_STEP_MS = 100
    };
    finding_example *self = g_new0(finding_example, 1);
    self->plan = source->plan;
    self->plan.pause_count = source->options.pauses ? self->plan.pause_count : 0;
    self->plan.warmup_ms =
        (uint32_t)(MIN(age, 60 * SECOND) / MILLISECOND / WARMUP_STEP_MS * WARMUP_STEP_MS);
    g_strlcpy(self->plan.expect, found->signature, sizeof self->plan.expect);

    const invariant_row *row = &invariant_rows[found->invariant];
    known_match match = {0};
    bool is_known =
        known_find(known, found->signature, &source->jdk->version, &match) && match.in_range;
    g_autofree char *seed = seed_encode(&self->plan);
    uint32_t records = source->verdict.record_count;
    self->fields = json_pack(
        "{s:s,s:s,s:s,s:s?,s:s*,s:s,s:s,s:o,s:s,s:s,s:s,s:o,s:o,s:o,s:o}", "invariant", row->name,
        "level", row->level, "signature", found->signature, "known", is_known ? match.bug : NULL,
        "known_description", is_known ? match.description : NULL, "seed", seed, "expected",
        found->expected, "actual", any_text(found->actual), "section", row->section, "clause",
        row->clause, "jdk", source->jdk->version_text, "jdk_home", any_text(source->jdk->home),
        "flags", flags_of(source), "replay_arguments", replay_arguments_of(&source->options.extras),
        "interleaving", excerpt_interleaving(&source->evidence, records, found));

    add_file(self, "plan.txt", plan_text(&self->plan));
    add_file(self, "trace.txt", narrate_trace(&source->evidence, records, found));
    add_file(self, "output.txt", process_output(source->jvm, 0));
    add_file(self, "hs_err.log", g_strdup(source->crash_log));
    add_file(self, "stacks.txt", g_strdup(source->stacks));
    return self;
}

void example_free(finding_example *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        g_free((char *)self->files[i].data);
    }
    json_decref(self->fields);
    g_free(self);
}
