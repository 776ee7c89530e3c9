#include "fuzz/report/findings/sighting.h"

#include "fuzz/report/findings/builds.h"

#include "fuzz/report/findings/values.h"

static uint64_t add_to(json_t *object, const char *field, uint64_t more) {
    uint64_t before = (uint64_t)field_integer(object, field);
    json_object_set_new(object, field, json_integer((json_int_t)(before + more)));
    return before;
}

uint64_t sighting_count(json_t *self, const char *bug, uint64_t count, int64_t time) {
    uint64_t before = add_to(self, "count", count);
    add_to(self, "current", count);
    json_object_set_new(self, "seen_at", json_integer(time));
    if (bug != NULL) {
        return add_to(field_ensure_object(self, "excused"), bug, count);
    }
    json_object_set_new(self, "new_at", json_integer(time));
    FOR_FIELDS(other, excused, json_object_get(self, "excused")) {
        before -= (uint64_t)json_integer_value(excused);
    }
    return before;
}

void sighting_list(json_t *self, const char *bug, int64_t time) {
    if (time > field_integer(self, "listed_at")) {
        json_object_update_new(
            self, json_pack("{s:I, s:s}", "listed_at", (json_int_t)time, "listed_as", bug));
    }
}

static void keep_later(json_t *sum, const json_t *more, const char *field) {
    if (field_integer(more, field) > field_integer(sum, field)) {
        json_object_set_new(sum, field, json_integer(field_integer(more, field)));
    }
}

static measured_change change_in(const json_t *self) {
    const json_t *comparison = json_object_get(self, "comparison");
    return change_from_json(comparison, comparison);
}

void sighting_set_change(json_t *self, measured_change change, const char *seed) {
    json_t *comparison = json_pack("{s:s, s:s*}", "change", change_name(change.kind), "seed", seed);
    json_object_update_new(comparison, change_rates_to_json(change));
    json_object_set_new(self, "comparison", comparison);
}

change_kind sighting_change_of(const json_t *self, const char *seed) {
    return g_str_equal(field_text(json_object_get(self, "comparison"), "seed"), seed)
               ? change_in(self).kind
               : CHANGE_NONE;
}

void sighting_add(json_t *sum, const json_t *more) {
    add_to(sum, "count", (uint64_t)field_integer(more, "count"));
    FOR_FIELDS(bug, count, json_object_get(more, "excused")) {
        add_to(field_ensure_object(sum, "excused"), bug, (uint64_t)json_integer_value(count));
    }
    if (field_integer(more, "current") > 0) {
        add_to(sum, "current", (uint64_t)field_integer(more, "current"));
    }
    keep_later(sum, more, "new_at");
    keep_later(sum, more, "seen_at");
    if (change_prevails(change_in(more), change_in(sum))) {
        json_object_set_new(sum, "comparison", json_deep_copy(json_object_get(more, "comparison")));
    }
    sighting_list(sum, field_text(more, "listed_as"), field_integer(more, "listed_at"));
}

bool sighting_supersede(json_t *self) {
    bool was_current = json_object_del(self, "current") == 0;
    return json_object_del(self, "comparison") == 0 || was_current;
}

const char *sighting_label(const json_t *self) {
    if (field_integer(self, "new_at") > 0) {
        return field_integer(self, "listed_at") > field_integer(self, "new_at")
                   ? field_text(self, "listed_as")
                   : NULL;
    }
    const char *label = NULL;
    json_int_t most = -1;
    FOR_FIELDS(bug, count, json_object_get(self, "excused")) {
        if (json_integer_value(count) > most) {
            most = json_integer_value(count);
            label = bug;
        }
    }
    return label;
}

void sightings_describe(const json_t *builds, finding *described) {
    json_auto_t *sum = json_object();
    bool is_new_outside_comparison = false;
    g_autoptr(GPtrArray) ids = value_sorted_keys(builds);
    FOR_EACH(const char, id, ids) {
        const json_t *each = json_object_get(builds, id);
        sighting_add(sum, each);
        finding_add_build(described, builds_name(builds, id), sighting_label(each),
                          field_integer(each, "count"), json_object_get(each, "excused"));
        if (sighting_label(each) == NULL) {
            described->known = described->known_description = "";
            is_new_outside_comparison |= field_integer(each, "current") > 0 &&
                                         !json_is_true(json_object_get(each, "is_compared"));
        }
    }
    described->change = change_in(sum);
    described->fails =
        described->change.kind == CHANGE_NONE
            ? !finding_is_known(described)
            : described->change.kind == CHANGE_REGRESSED || is_new_outside_comparison;
    described->count = field_integer(sum, "count");
    described->is_of_earlier_run = field_integer(sum, "current") == 0;
    json_auto_t *date = value_of_date(field_integer(sum, "seen_at"));
    described->last_seen = finding_text(described, value_text(date));
}
