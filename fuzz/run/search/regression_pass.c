#include "fuzz/run/search/regression_pass.h"

#include "fuzz/base/duration.h"
#include "fuzz/diagnose/replay/absence.h"
#include "fuzz/diagnose/replay/bug_plans.h"
#include "fuzz/plan/format/random.h"
#include "fuzz/report/findings/values.h"
#include "fuzz/run/search/record_findings.h"

#define SHORTEST_SOAK (30 * SECOND)
#define SHORTEST_TRY SECOND
#define LONGEST_TRY (5 * SECOND)

// To say that a bug is fixed where the list says that it is not.
#define TRY_AGAINST_LIST (30 * SECOND)

enum {
    SHARE_ONE_IN = 10
};

static void clear_bug(target_bug *self) {
    g_free(self->id);
    g_array_unref(self->plans);
}

GArray *regression_pass_list(const campaign_options *options, bool tries_plans, GError **error) {
    g_autoptr(GArray) shipped = tries_plans && options->duration >= SHORTEST_SOAK
                                    ? bug_plans_read(error)
                                    : g_array_new(false, false, sizeof(plan));
    if (shipped == NULL) {
        return NULL;
    }
    GArray *bugs = g_array_new(false, false, sizeof(target_bug));
    g_array_set_clear_func(bugs, (GDestroyNotify)clear_bug);
    uint64_t random = options->seed;
    json_auto_t *listed = known_describe(options->catalogue);
    FOR_ITEMS(bug, listed) {
        if (!field_has_text(bug, "target") ||
            g_str_equal(field_text(bug, "target"), options->target->name) ||
            g_str_equal(options->target->name, "mixed")) {
            const char *id = field_text(bug, "id");
            target_bug each = {g_strdup(id), bug_plans_of(shipped, options->catalogue, id)};
            // With --until, the others would only delay the answer.
            if (options->until != NULL && !g_str_has_suffix(id, options->until)) {
                g_array_set_size(each.plans, 0);
            }
            g_array_insert_val(bugs, random_below(&random, bugs->len + 1), each);
        }
    }
    return bugs;
}

static bool after_trial(void *listener) {
    jvm_life *life = listener;
    trial_context_count(&life->trials);
    return record_findings(&life->trials, &life->owner->failure) &&
           !campaign_is_over(life->trials.run);
}

// A later bug may give the same signature on a JDK where this one is fixed.
static bool is_another_bug(const jvm_life *life, const target_bug *bug, const violation *found) {
    const known_list *catalogue = life->trials.run->options.catalogue;
    jdk_version version = life->trials.where->jdk->version;
    return !known_bug_affects(catalogue, bug->id, version) &&
           known_label(catalogue, found->signature, found->context, version) != NULL;
}

// "seen", "absent" or "unproved"; NULL where this JDK can run none of its plans.
static const char *try_bug(jvm_life *life, const target_bug *bug, int64_t time) {
    runner *in = life->trials.runner;
    const char *outcome = NULL;
    for (guint i = 0; i < bug->plans->len && life->owner->failure == NULL; i++) {
        const plan *wanted = &g_array_index(bug->plans, plan, i);
        g_autofree char *obstacle = jdk_cannot_run(in->jdk, wanted);
        if (obstacle != NULL) {
            continue;
        }
        plan noted = *wanted;
        trial_context_take_plan(&life->trials, &noted);
        attempt one;
        attempt_options options = {
            .duration = time, .shakes = true, .after_trial = after_trial, .listener = life};
        GError *failure = NULL;
        if (!reproduce(in, wanted, options, &one, &failure)) {
            life->owner->failure = failure;
            return NULL;
        }
        if (one.found != NULL) {
            return is_another_bug(life, bug, one.found) ? "unproved" : "seen";
        }
        json_auto_t *doubts = absence_doubts(in, wanted, &one.course);
        bool is_absent = json_array_size(doubts) == 0 && one.elapsed >= time &&
                         g_strcmp0(outcome, "unproved") != 0;
        outcome = is_absent ? "absent" : "unproved";
    }
    return outcome;
}

// The next bug that the search has not met already, and for which there is time.
static const target_bug *take_bug(campaign *run, jdk_state *where, int64_t *time) {
    const GArray *bugs = run->options.bugs;
    int64_t share =
        run->options.duration / SHARE_ONE_IN * run->options.jobs / run->options.jdks->len;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    while (where->next_bug < bugs->len) {
        int64_t left = share - where->spent_on_bugs;
        int64_t bugs_left = bugs->len - where->next_bug;
        const target_bug *bug = &g_array_index(bugs, target_bug, where->next_bug++);
        int64_t plans = bug->plans->len;
        if (plans > 0 && left >= plans * SHORTEST_TRY &&
            !g_hash_table_contains(where->bugs_seen, bug->id)) {
            // One that is there mostly shows at once, so it may be offered much.
            *time = known_bug_affects(run->options.catalogue, bug->id, where->jdk->version)
                        ? CLAMP(left / 4 / plans, SHORTEST_TRY, TRY_AGAINST_LIST)
                        : CLAMP(left / bugs_left / plans, SHORTEST_TRY, LONGEST_TRY);
            where->spent_on_bugs += plans * *time;
            return bug;
        }
    }
    return NULL;
}

bool regression_pass_try_next(jvm_life *life) {
    campaign *run = life->trials.run;
    jdk_state *where = life->trials.where;
    int64_t time = 0;
    const target_bug *bug = take_bug(run, where, &time);
    if (bug == NULL) {
        return false;
    }
    const char *outcome = try_bug(life, bug, time);
    if (g_strcmp0(outcome, "absent") == 0 && time < TRY_AGAINST_LIST &&
        known_bug_affects(run->options.catalogue, bug->id, where->jdk->version)) {
        outcome = "unproved";
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&run->lock);
    where->spent_on_bugs += life->trials.spent - bug->plans->len * time;
    g_hash_table_insert(where->bugs_tried, bug->id, (gpointer)outcome);
    return true;
}
