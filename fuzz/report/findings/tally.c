#include "fuzz/report/findings/tally.h"

#include "fuzz/report/findings/sighting.h"
#include "fuzz/report/findings/values.h"

#include <math.h>

enum {
    HISTORY_POINTS = 100,
    LISTED_RUNS = 100,
};

static const char *const history_series[] = {"functions", "findings"};

// Keeps the first point, and the last one in each equal stretch of time.
static void thin_history(json_t *totals) {
    json_t *history = json_object_get(totals, "history");
    size_t count = json_array_size(history);
    if (count <= HISTORY_POINTS) {
        return;
    }
    double stretch = field_number(json_array_get(history, count - 1), "t_s") / (HISTORY_POINTS - 2);
    json_t *kept = json_array();
    FOR_ITEMS(point, history) {
        const json_t *next = json_array_get(history, point_index + 1);
        if (point_index == 0 || next == NULL ||
            (stretch > 0 && floor(field_number(point, "t_s") / stretch) <
                                floor(field_number(next, "t_s") / stretch))) {
            json_array_append(kept, point);
        }
    }
    json_object_set_new(totals, "history", kept);
}

// Runs are laid end to end. What one of them reached stays reached.
static json_t *joined_history(const json_t *sum, const json_t *totals) {
    json_t *history = json_array();
    json_array_extend(history, json_object_get(sum, "history"));
    const json_t *last = json_array_get(history, json_array_size(history) - 1);
    FOR_ITEMS(point, json_object_get(totals, "history")) {
        json_t *moved = json_copy(point);
        double time = field_number(sum, "elapsed_s") + field_number(point, "t_s");
        json_object_set_new(moved, "t_s", json_real(time));
        for (size_t i = 0; i < G_N_ELEMENTS(history_series); i++) {
            const char *series = history_series[i];
            if (field_number(last, series) > field_number(point, series)) {
                json_object_set(moved, series, json_object_get(last, series));
            }
        }
        json_array_append_new(history, moved);
    }
    return history;
}

static void keep_latest(json_t *list) {
    while (json_array_size(list) > LISTED_RUNS) {
        json_array_remove(list, 0);
    }
}

static void add_totals(json_t *sum, const json_t *totals) {
    json_t *history = joined_history(sum, totals);
    json_auto_t *rest = json_copy((json_t *)totals);
    json_object_del(rest, "history");
    fields_add(sum, rest);
    json_object_set_new(sum, "history", history);
    thin_history(sum);
    keep_latest(json_object_get(sum, "seeds"));
    keep_latest(json_object_get(sum, "dates"));
}

void tally_add(json_t *sum, const json_t *tally) {
    add_totals(field_ensure_object(sum, "totals"), json_object_get(tally, "totals"));
    json_t *sightings = field_ensure_object(sum, "sightings");
    FOR_FIELDS(signature, jdks, json_object_get(tally, "sightings")) {
        FOR_FIELDS(jdk, sighting, jdks) {
            sighting_add(field_ensure_object(field_ensure_object(sightings, signature), jdk),
                         sighting);
        }
    }
}

bool tally_supersede(json_t *tally) {
    json_t *totals = json_object_get(tally, "totals");
    bool changed = json_object_del(totals, "unproved") == 0;
    changed |= json_object_del(totals, "compared") == 0;
    FOR_FIELDS(signature, jdks, json_object_get(tally, "sightings")) {
        FOR_FIELDS(jdk, sighting, jdks) {
            changed |= sighting_supersede(sighting);
        }
    }
    return changed;
}

void tally_add_unproved(json_t *tally, const char *reason) {
    json_auto_t *text = json_string(reason);
    field_add_once(field_ensure_object(tally, "totals"), "unproved", text);
}

json_t *tally_totals_of_run(const json_t *totals, int64_t began) {
    json_auto_t *run = json_object();
    json_object_update(run, (json_t *)totals);
    json_t *jdks = json_object();
    FOR_FIELDS(version, jdk, json_object_get(totals, "jdks")) {
        json_t *brief = json_copy(jdk);
        json_object_del(brief, "reached");
        json_object_del(brief, "unreached");
        json_object_set_new(jdks, version, brief);
    }
    json_object_set_new(run, "jdks", jdks);
    json_object_set_new(run, "runs", json_integer(1));
    json_object_set_new(run, "dates", json_pack("[o]", value_of_date(began)));
    if (field_has_text(totals, "target")) {
        field_add_once(run, "targets", json_object_get(totals, "target"));
    }
    if (field_has_text(totals, "seed")) {
        field_add_once(run, "seeds", json_object_get(totals, "seed"));
    }
    return json_deep_copy(run);
}
