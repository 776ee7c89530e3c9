#include "fuzz/explain/example.h"

#include "fuzz/base/duration.h"
#include "fuzz/explain/excerpt.h"
#include "fuzz/explain/narrate.h"
#include "fuzz/findings/suspect.h"
#include "fuzz/findings/values.h"
#include "fuzz/jvm/blame.h"
#include "fuzz/plan/context_text.h"
#include "fuzz/plan/edit.h"
#include "fuzz/plan/seed.h"
#include "fuzz/plan/tables.h"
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
        (plan_runs_program(&source->plan) ? launch_program_flags : launch_flags)(
            source->jdk, &source->plan.jvm, &source->options.extras);
    json_t *list = json_array();
    for (guint i = 0; i < flags->len; i++) {
        json_array_append_new(list, any_text(flags->pdata[i]));
    }
    return list;
}

json_t *example_replay_arguments(const launch_extras *extras) {
    json_t *list = json_array();
    for (char **word = extras->jvm_arguments; word != NULL && *word != NULL; word++) {
        g_autofree char *option = g_strconcat("--jvm-arg=", *word, NULL);
        json_array_append_new(list, any_text(option));
    }
    if (extras->scenario_path != NULL) {
        g_autofree char *option =
            g_strdup_printf("--scenario=%s:%s", extras->scenario_path, extras->scenario_class);
        json_array_append_new(list, any_text(option));
    }
    for (char **agent = extras->agents; agent != NULL && *agent != NULL; agent++) {
        g_autofree char *option = g_strconcat("--agent=", *agent, NULL);
        json_array_append_new(list, any_text(option));
    }
    if (extras->command != NULL) {
        json_array_append_new(list, json_string("--"));
    }
    for (char **word = extras->command; word != NULL && *word != NULL; word++) {
        json_array_append_new(list, any_text(*word));
    }
    return list;
}

// Without the pauses and steps that did not run, for which a replay could never say "absent".
static plan plan_as_run(const runner *source) {
    plan ran = source->plan;
    uint64_t reached = runner_pauses_reached(source);
    for (uint32_t i = ran.pause_count; i-- > 0;) {
        if (!(reached >> i & 1)) {
            plan_remove_pause(&ran, i);
        }
    }
    jdk_remove_foreign_steps(source->jdk, &ran);
    const launch_extras *extras = &source->options.extras;
    ran.given = (extras->agents != NULL ? bit(GIVEN_AGENT) : 0) |
                (extras->jvm_arguments != NULL ? bit(GIVEN_JVM_ARG) : 0);
    return ran;
}

void example_set_label(finding_example *self, const known_list *known, const char *bug) {
    json_object_update_new(self->fields,
                           json_pack("{s:s?,s:s*}", "known", bug, "known_description",
                                     bug == NULL ? NULL : known_description(known, bug)));
}

const char *example_label(const json_t *example, const char *jdk, const void *known) {
    jdk_version version;
    plan shown;
    if (!jdk_version_parse(jdk, &version) ||
        !seed_decode(field_text(example, "seed"), &shown, NULL)) {
        return NULL;
    }
    context_set context = shown.expect.with;
    context_parse(field_text(example, "context"), &context, NULL);
    const char *bug = known_label(known, field_text(example, "signature"), context, version);
    return bug != NULL ? bug : known_label(known, shown.expect.signature, context, version);
}

static void add_death(finding_example *self, const jvm_death *death) {
    if (death->stack != NULL) {
        json_object_set_new(self->fields, "stack", any_text(death->stack));
    }
    if (death->missing != NULL) {
        json_object_set_new(self->fields, "missing", any_text(death->missing));
    }
}

static bool lies_in_agent(const violation *found) {
    const char *facts = strchr(found->signature, '/');
    return found->invariant <= INVARIANT_VM_HANG && facts != NULL &&
           g_str_has_prefix(facts + 1, IN_AGENT);
}

static const char *suspect_of(const runner *source, const violation *found, bool is_known) {
    bool has_others = source->options.extras.agents != NULL ||
                      (found->invariant == INVARIANT_VM_CRASH && source->command != NULL &&
                       source->death.is_outside_vm);
    return lies_in_agent(found) ? SUSPECT_AGENT
           : found->invariant == INVARIANT_PROGRAM_UNAFFECTED || (has_others && !is_known)
               ? SUSPECT_OPEN
               : SUSPECT_VM;
}

finding_example *example_new(const runner *source, const violation *found, int64_t age,
                             const known_list *known) {
    enum {
        WARMUP_STEP_MS = 100
    };
    finding_example *self = g_new0(finding_example, 1);
    self->plan = plan_as_run(source);
    self->plan.warmup_ms =
        (uint32_t)(MIN(age, 60 * SECOND) / MILLISECOND / WARMUP_STEP_MS * WARMUP_STEP_MS);
    self->plan.expect = known_expectation(known, found, source->jdk->version);
    if (runner_lacks_evidence(source, found)) {
        g_snprintf(self->plan.expect.signature, MAX_SIGNATURE, "%s*", source->death.stem);
    }

    // Where damaged memory is used next is chance.
    char *function =
        lies_in_agent(found)
            ? strchr(strstr(self->plan.expect.signature, IN_AGENT) + strlen(IN_AGENT), '/')
            : NULL;
    if (function != NULL) {
        g_strlcpy(function, "*", 2);
    }

    const invariant_row *row = &invariant_rows[found->invariant];
    g_autofree char *seed = seed_encode(&self->plan);
    g_autofree char *context = context_text(found->context);
    uint32_t records = source->verdict.record_count;
    self->fields = json_pack(
        "{s:s,s:s,s:o,s:s,s:s,s:s,s:o,s:s,s:s,s:s,s:o,s:o,s:o,s:o}", "invariant", row->name,
        "level", row->level, "signature", any_text(found->signature), "context", context, "seed",
        seed, "expected", found->expected, "actual", any_text(found->actual), "section",
        row->section, "clause", row->clause, "jdk", source->jdk->version_text, "jdk_home",
        any_text(source->jdk->home), "flags", flags_of(source), "replay_arguments",
        example_replay_arguments(&source->options.extras), "interleaving",
        excerpt_interleaving(&source->evidence, records, found));
    json_object_set_new(self->fields, "build", json_string(jdk_id(source->jdk)));
    example_set_label(self, known,
                      known_label(known, found->signature, found->context, source->jdk->version));
    json_object_set_new(
        self->fields, "suspect",
        json_string(suspect_of(source, found, field_has_text(self->fields, "known"))));
    if (lies_in_agent(found)) {
        json_object_update_new(
            self->fields,
            json_pack(
                "{s:s,s:s,s:s,s:s}", "level", "expected", "section", "none", "expected",
                "The agent survives whatever the program's threads do, and returns to the VM.",
                "clause", "An agent under test neither crashes nor hangs its JVM."));
    }
    if (found->invariant <= INVARIANT_VM_HANG) {
        add_death(self, &source->death);
    }

    add_file(self, "plan.txt", plan_text(&self->plan));
    add_file(self, "trace.txt", narrate_trace(&source->evidence, records, found));
    add_file(self, "output.txt", process_output(source->jvm, 0));
    add_file(self, "hs_err.log", g_strdup(source->death.crash_log));
    add_file(self, "stacks.txt", g_strdup(source->death.all_stacks));
    return self;
}

void example_free(finding_example *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        g_free((char *)self->files[i].data);
    }
    json_decref(self->fields);
    g_free(self);
}
