#include "fuzz/report/describe/example.h"

#include "fuzz/base/duration.h"
#include "fuzz/report/describe/excerpt.h"
#include "fuzz/report/describe/narrate.h"

#include "fuzz/plan/format/context_text.h"
#include "fuzz/plan/format/edit.h"
#include "fuzz/plan/format/seed.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/format/text.h"
#include "fuzz/run/jvm/blame.h"

#include <string.h>

// Takes the text, which may be NULL.
static void add_file(finding_example *self, const char *name, const char *text) {
    if (text != NULL) {
        self->files[self->file_count++] = (store_file){name, text, strlen(text)};
    }
}

GPtrArray *example_replay_arguments(const launch_extras *extras) {
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    for (char **word = extras->jvm_arguments; word != NULL && *word != NULL; word++) {
        g_ptr_array_add(list, g_strconcat("--jvm-arg=", *word, NULL));
    }
    if (extras->scenario_path != NULL) {
        g_ptr_array_add(list, g_strdup_printf("--scenario=%s:%s", extras->scenario_path,
                                              extras->scenario_class));
    }
    for (char **agent = extras->agents; agent != NULL && *agent != NULL; agent++) {
        g_ptr_array_add(list, g_strconcat("--agent=", *agent, NULL));
    }
    if (extras->command != NULL) {
        g_ptr_array_add(list, g_strdup("--"));
    }
    for (char **word = extras->command; word != NULL && *word != NULL; word++) {
        g_ptr_array_add(list, g_strdup(*word));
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
    self->finding->known = finding_text(self->finding, bug);
    self->finding->known_description =
        finding_text(self->finding, bug == NULL ? NULL : known_description(known, bug));
}

const char *example_label(const finding *example, const char *jdk, const void *known) {
    jdk_version version;
    plan shown;
    if (!jdk_version_parse(jdk, &version) || !seed_decode(example->seed, &shown, NULL)) {
        return NULL;
    }
    context_set context = shown.expect.with;
    context_parse(example->context, &context, NULL);
    const char *bug = known_label(known, example->signature, context, version);
    return bug != NULL ? bug : known_label(known, shown.expect.signature, context, version);
}

static bool lies_in_agent(const violation *found) {
    const char *facts = strchr(found->signature, '/');
    return found->invariant <= INVARIANT_VM_HANG && facts != NULL &&
           g_str_has_prefix(facts + 1, IN_AGENT);
}

static blame_kind suspect_of(const runner *source, const violation *found, bool is_known) {
    bool has_others = source->options.extras.agents != NULL ||
                      (found->invariant == INVARIANT_VM_CRASH && source->command != NULL &&
                       source->death.is_outside_vm);
    return lies_in_agent(found) ? BLAME_AGENT
           : found->invariant == INVARIANT_PROGRAM_UNAFFECTED || (has_others && !is_known)
               ? BLAME_OPEN
               : BLAME_VM;
}

static void describe_violation(finding *self, const runner *source, const violation *found) {
    const invariant_row *row = &invariant_rows[found->invariant];
    bool is_agents = lies_in_agent(found);
    g_autofree char *context = context_text(found->context);
    self->invariant = row->name;
    self->is_specified = !is_agents && g_str_equal(row->level, "spec");
    self->section = is_agents ? "none" : row->section;
    self->clause =
        is_agents ? "An agent under test neither crashes nor hangs its JVM." : row->clause;
    self->expected =
        is_agents ? "The agent survives whatever the program's threads do, and returns to the VM."
                  : finding_text(self, found->expected);
    self->actual = finding_text(self, found->actual);
    self->signature = finding_text(self, found->signature);
    self->context = finding_text(self, context);
    if (found->invariant <= INVARIANT_VM_HANG) {
        self->stack = finding_text(self, source->death.stack);
        self->missing = finding_text(self, source->death.missing);
    }
    interleaving_free(self->interleaving);
    self->interleaving =
        excerpt_interleaving(&source->evidence, source->verdict.record_count, found);
}

static void describe_run(finding *self, const runner *source, const plan *shown) {
    const launch_extras *extras = &source->options.extras;
    g_autofree char *seed = seed_encode(shown);
    self->seed = finding_text(self, seed);
    self->jdk = finding_text(self, source->jdk->version_text);
    self->jdk_home = finding_text(self, source->jdk->home);
    self->build = finding_text(self, jdk_id(source->jdk));
    g_ptr_array_extend_and_steal(
        self->flags, (plan_runs_program(&source->plan) ? launch_program_flags : launch_flags)(
                         source->jdk, &source->plan.jvm, extras));
    g_ptr_array_extend_and_steal(self->replay_arguments, example_replay_arguments(extras));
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

    self->finding = finding_new();
    describe_violation(self->finding, source, found);
    describe_run(self->finding, source, &self->plan);
    example_set_label(self, known,
                      known_label(known, found->signature, found->context, source->jdk->version));
    self->finding->suspect = suspect_of(source, found, finding_is_known(self->finding));

    add_file(self, "plan.txt", plan_text(&self->plan));
    add_file(self, "trace.txt",
             narrate_trace(&source->evidence, source->verdict.record_count, found));
    add_file(self, "output.txt", process_output(source->jvm, 0));
    add_file(self, "hs_err.log", g_strdup(source->death.crash_log));
    add_file(self, "stacks.txt", g_strdup(source->death.all_stacks));
    return self;
}

void example_free(finding_example *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        g_free((char *)self->files[i].data);
    }
    g_clear_pointer(&self->finding, finding_free);
    g_free(self);
}
