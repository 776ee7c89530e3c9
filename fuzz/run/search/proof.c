#include "fuzz/run/search/proof.h"

#include "fuzz/plan/format/names.h"
#include "fuzz/plan/format/tables.h"
#include "fuzz/plan/generate/program.h"

static void add_refused_capabilities(const jdk *target, json_t *gaps) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < CAPABILITY_COUNT; i++) {
        if (target->refused_capabilities & bit(i)) {
            g_string_append_printf(names, "%s%s", names->len == 0 ? "" : ", ", capability_names[i]);
        }
    }
    if (names->len > 0) {
        json_array_append_new(
            gaps, json_sprintf("JDK %s refused the capabilities %s, which another agent "
                               "such as JDWP may hold; run without that agent",
                               target->version_text, names->str));
    }
}

wide_set proof_essentials(const campaign_options *options) {
    const launch_extras *extras = &options->runner.extras;
    return extras->command != NULL
               ? program_essentials(options->target)
               : options->target->essentials &
                     ~(extras->scenario_path == NULL ? 0 : SCENARIO_BOUND_INVARIANTS);
}

static void add_unjudged(const campaign *run, const jdk_state *where, json_t *gaps) {
    wide_set due = proof_essentials(&run->options);
    for (unsigned i = 0; i < INVARIANT_COUNT; i++) {
        if ((due >> i & 1) && unexcused_count(where->unexcused, i) == 0) {
            json_array_append_new(
                gaps, json_sprintf(
                          where->judged >> i & 1
                              ? "%s was judged on JDK %s only where a known bug excuses it; give "
                                "the run a longer --duration, or the list narrower lines"
                              : "%s was never judged on JDK %s; give the run a longer --duration",
                          invariant_rows[i].name, where->jdk->version_text));
        }
    }
}

json_t *proof_gaps(const campaign *run) {
    json_t *gaps = json_copy(run->undecided);
    if (run->comparison != NULL) {
        comparison_add_gaps(run->comparison, gaps);
    }
    for (guint i = 0; !run->has_its_answer && i < run->options.jdks->len; i++) {
        const jdk_state *where = &run->jdk_states[i];
        // An agent that the user has named is meant to be there.
        const launch_extras *extras = &run->options.runner.extras;
        bool is_tolerated = (extras->agents != NULL || extras->command != NULL) &&
                            (proof_essentials(&run->options) & ~where->judged) == 0;
        if (where->jdk->refused_capabilities != 0 && !is_tolerated) {
            add_refused_capabilities(where->jdk, gaps);
        } else if ((where->judged & ~invariants_in(AIMS_AT(ALWAYS))) == 0) {
            json_array_append_new(
                gaps, json_sprintf("nothing was judged on JDK %s; give the run a longer --duration",
                                   where->jdk->version_text));
        } else {
            add_unjudged(run, where, gaps);
        }
    }
    return gaps;
}
