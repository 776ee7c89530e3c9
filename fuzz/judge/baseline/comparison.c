#include "fuzz/judge/baseline/comparison.h"

#include "fuzz/base/duration.h"

#include "fuzz/diagnose/replay/reproduce.h"
#include "fuzz/plan/format/seed.h"

#include <math.h>
#include <string.h>

// The chance that builds which are alike get any `regressed`, over all shards.
static const double risk_of_false_red = 0.01;

// Two pairs in a row that only the new build has failed.
static const double likely_regression = 3.5;

// What the run knows of one signature.
typedef struct {
    GPtrArray *cases;
    uint64_t sightings[SIDE_COUNT]; // trials of the search that showed it
    uint64_t paired[SIDE_COUNT];    // those of plans that both builds ran
    bool was_seen[SIDE_COUNT];      // in any way
    context_set always[SIDE_COUNT]; // what every violation had in its context
} signature_record;

struct comparison {
    jdk *builds[SIDE_COUNT];
    store *store;
    double risk;

    GMutex lock;          // guards all below
    GHashTable *records;  // by signature
    GHashTable *examples; // by case
    unsigned tests[2];    // of other findings, and of those that only the new build had shown
    int64_t spent;
};

static void record_free(signature_record *self) {
    g_ptr_array_unref(self->cases);
    g_free(self);
}

static signature_record *record_of(comparison *self, const char *signature) {
    signature_record *record = g_hash_table_lookup(self->records, signature);
    if (record == NULL) {
        record = g_new0(signature_record, 1);
        record->cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
        memset(record->always, 0xFF, sizeof record->always);
        g_hash_table_insert(self->records, g_strdup(signature), record);
    }
    return record;
}

static unsigned count_cases(const signature_record *record, change_kind change) {
    unsigned count = 0;
    for (guint i = 0; i < record->cases->len; i++) {
        count += ((comparison_case *)record->cases->pdata[i])->change == change;
    }
    return count;
}

// What the baseline has always needed for the signature, and this context lacks. A new bug that
// hides under an old one's signature gives itself away by it.
static context_set done_without(const signature_record *record, context_set context) {
    return context_minus(record->always[SIDE_BASELINE], context);
}

static bool is_lopsided(const signature_record *record) {
    return record->paired[SIDE_NEW] > 3 * (record->paired[SIDE_BASELINE] + 1);
}

// Whether the case stays open although another plan has shown the signature to be the same.
static bool is_suspect(const signature_record *record, const comparison_case *each) {
    return sequential_evidence(&each->test, SIDE_NEW) > 1 ||
           (each->is_on_new &&
            (is_lopsided(record) ||
             (!case_is_fatal(each) && !context_is_empty(done_without(record, each->context)))));
}

// Drops the cases that have become idle, and hands the store the one that holds.
static void settle(comparison *self, signature_record *record) {
    bool has_changed = count_cases(record, CHANGE_REGRESSED) > 0;
    bool is_decided = count_cases(record, CHANGE_UNDECIDED) < record->cases->len;
    const comparison_case *holder = NULL;

    for (guint i = record->cases->len; i-- > 0;) {
        comparison_case *each = record->cases->pdata[i];
        if (each->change == CHANGE_UNDECIDED && !each->is_busy &&
            (has_changed || (is_decided && !is_suspect(record, each)))) {
            g_hash_table_remove(self->examples, each);
            g_ptr_array_remove_index(record->cases, i);
            continue;
        }
        if (holder == NULL || change_prevails(case_change(each), case_change(holder))) {
            holder = each;
        }
    }
    if (holder != NULL) {
        store_set_comparison(self->store, holder->signature, holder->build, case_change(holder),
                             holder->seed);
    }
}

static void add_case(comparison *self, comparison_case *added) {
    signature_record *record = record_of(self, added->signature);
    g_ptr_array_add(record->cases, added);
    settle(self, record);
}

comparison *comparison_new(jdk *const builds[SIDE_COUNT], store *findings, uint64_t shards) {
    comparison *self = g_new0(comparison, 1);
    *self = (comparison){
        .builds = {builds[SIDE_NEW], builds[SIDE_BASELINE]},
        .store = findings,
        .risk = risk_of_false_red / (double)shards,
        .records =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)record_free),
        .examples = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)example_free)};
    g_mutex_init(&self->lock);
    g_autoptr(run_summary) summary = store_summary(findings);
    FOR_EACH(const finding, held, summary->findings) {
        const char *signature = held->signature;
        plan shown;
        if (signature_invariant(signature) < INVARIANT_COUNT &&
            seed_decode(held->seed, &shown, NULL)) {
            comparison_case *earlier = case_new(signature, &shown, builds);
            earlier->build = g_strdup(held->build);
            add_case(self, earlier);
        }
    }
    return self;
}

void comparison_free(comparison *self) {
    g_hash_table_unref(self->examples);
    g_hash_table_unref(self->records);
    g_mutex_clear(&self->lock);
    g_free(self);
}

// Whether it does without something that the baseline needs, and that no case tests yet.
static bool is_novel(const signature_record *record, const violation *found) {
    context_set lacking = done_without(record, found->context);
    bool novel = !context_is_empty(lacking) && found->invariant > INVARIANT_VM_HANG;
    for (guint i = 0; i < record->cases->len; i++) {
        const comparison_case *each = record->cases->pdata[i];
        novel &= !each->is_on_new || !context_has_any(done_without(record, each->context), lacking);
    }
    return novel;
}

bool comparison_note(comparison *self, build_side side, const violation *found,
                     sighting_source source) {
    enum {
        MOST_OPEN_CASES = 6,
        MOST_CASES = 64,
    };
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    signature_record *record = record_of(self, found->signature);
    context_set *always = &record->always[side];
    *always = context_minus(*always, context_minus(*always, found->context));
    uint64_t sightings = record->sightings[side] += source != SEEN_IN_REPLAY;
    record->paired[side] += source == SEEN_IN_PAIRED_SEARCH;
    record->was_seen[side] = true;
    unsigned open = count_cases(record, CHANGE_UNDECIDED);
    if (open >= MOST_OPEN_CASES || record->cases->len >= MOST_CASES ||
        count_cases(record, CHANGE_REGRESSED) > 0) {
        return false;
    }
    // A plan may have shown it by luck, so others get their turn, ever more rarely.
    bool is_due = source != SEEN_IN_REPLAY && (sightings & (sightings - 1)) == 0;
    return record->cases->len == 0 || (is_due && open == record->cases->len) ||
           (side == SIDE_NEW && (is_novel(record, found) || (is_due && is_lopsided(record))));
}

void comparison_open_case(comparison *self, build_side side, const violation *found,
                          finding_example *example, int64_t cost) {
    comparison_case *opened = case_new(found->signature, &example->plan, self->builds);
    opened->build = g_strdup(jdk_id(self->builds[side]));
    opened->seed = g_strdup(example->finding->seed);
    opened->context = found->context;
    opened->first_cost = cost;
    opened->is_on_new = side == SIDE_NEW;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    const signature_record *record = record_of(self, found->signature);
    if (opened->is_on_new && !case_is_fatal(opened) && record->was_seen[SIDE_BASELINE]) {
        opened->plan.expect.without = done_without(record, found->context);
    }
    g_hash_table_insert(self->examples, opened, example);
    add_case(self, opened);
}

static bool is_one_sided(const signature_record *record) {
    return record->was_seen[SIDE_NEW] != record->was_seen[SIDE_BASELINE];
}

// The chance that it is a change, for each second that it would take to show that.
static double urgency(const signature_record *record, const comparison_case *each) {
    static const double usual_pairs = 14;
    double evidence = MAX(sequential_evidence(&each->test, SIDE_NEW),
                          sequential_evidence(&each->test, SIDE_BASELINE) / 2);
    evidence = MAX(evidence, 1);
    double odds_against = is_suspect(record, each) ? 4 : is_one_sided(record) ? 8 : 32;
    double pairs_left = each->risk == 0 ? usual_pairs : MAX(-log2(evidence * each->risk), 1);
    return evidence / (evidence + odds_against) / (pairs_left * case_pair_seconds(each));
}

static bool is_due(const comparison *self, const signature_record *record,
                   const comparison_case *each, int64_t elapsed, int64_t duration) {
    static const double spare_time = 0.1;
    bool is_likely = sequential_evidence(&each->test, SIDE_NEW) >= likely_regression;
    double share = is_likely ? 0.7 : is_suspect(record, each) || is_one_sided(record) ? 0.3 : 0.15;
    if (elapsed < duration) {
        return (double)self->spent <= share * (double)elapsed ||
               (double)elapsed >= (1 - spare_time) * (double)duration;
    }
    // What came at the last moment gets a first look.
    return is_likely ||
           (each->is_on_new && each->spent < SECOND && !record->was_seen[SIDE_BASELINE] &&
            (each == record->cases->pdata[0] || sequential_evidence(&each->test, SIDE_NEW) > 1));
}

comparison_case *comparison_begin_pair(comparison *self, int64_t elapsed, int64_t duration) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    comparison_case *best = NULL;
    double most = 0;
    GHashTableIter records;
    g_hash_table_iter_init(&records, self->records);
    for (gpointer value = NULL; g_hash_table_iter_next(&records, NULL, &value);) {
        signature_record *record = value;
        settle(self, record);
        for (guint i = 0; i < record->cases->len; i++) {
            comparison_case *each = record->cases->pdata[i];
            if (each->change == CHANGE_UNDECIDED && !each->is_busy &&
                urgency(record, each) > most && is_due(self, record, each, elapsed, duration)) {
                best = each;
                most = urgency(record, each);
            }
        }
    }
    if (best != NULL) {
        best->is_busy = true;
        // The likeliest regressions share half of the risk, and so need fewer pairs.
        unsigned *tests = &self->tests[best->is_on_new &&
                                       !record_of(self, best->signature)->was_seen[SIDE_BASELINE]];
        best->risk = best->risk > 0 ? best->risk : sequential_share(self->risk / 2, ++*tests);
    }
    return best;
}

bool comparison_end_pair(comparison *self, comparison_case *replayed, const hit_count *pair,
                         int64_t time, uint64_t *random, finding **regressed, GError **error) {
    g_autofree char *signature = g_strdup(replayed->signature);
    g_autoptr(finding_example) example = NULL;
    g_mutex_lock(&self->lock);
    signature_record *record = record_of(self, signature);
    bool had_regressed = count_cases(record, CHANGE_REGRESSED) > 0;
    if (pair != NULL) {
        case_add_pair(replayed, pair, time, random);
    }
    change_kind change = replayed->change;
    if (change != CHANGE_UNDECIDED) {
        g_hash_table_steal_extended(self->examples, replayed, NULL, (gpointer *)&example);
    }
    replayed->is_busy = false;
    replayed->spent += time;
    self->spent += time;
    settle(self, record);
    g_mutex_unlock(&self->lock);
    if (example != NULL && change > CHANGE_UNDECIDED) {
        g_autoptr(finding) stored = store_add_example(self->store, example->finding, example->files,
                                                      example->file_count, error);
        if (stored == NULL) {
            return false;
        }
    }
    *regressed =
        change == CHANGE_REGRESSED && !had_regressed ? store_finding(self->store, signature) : NULL;
    return true;
}

void comparison_add_gaps(comparison *self, json_t *gaps) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
    GHashTableIter records;
    g_hash_table_iter_init(&records, self->records);
    for (gpointer value = NULL; g_hash_table_iter_next(&records, NULL, &value);) {
        signature_record *record = value;
        settle(self, record);
        const comparison_case *each = NULL;
        bool is_gap = record->cases->len > 0 && !record->was_seen[SIDE_BASELINE];
        for (guint i = 0; is_gap && i < record->cases->len; i++) {
            each = record->cases->pdata[i];
            const finding_example *example = g_hash_table_lookup(self->examples, each);
            is_gap = example != NULL && each->loss != NULL && !finding_is_known(example->finding);
        }
        if (is_gap) {
            json_array_append_new(gaps,
                                  json_sprintf("%s is not known, and could not be compared: %s",
                                               each->signature, each->loss));
        }
    }
}
