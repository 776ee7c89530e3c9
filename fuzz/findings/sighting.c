#include "fuzz/findings/sighting.h"

#include "fuzz/findings/builds.h"
#include "fuzz/findings/change.h"
#include "fuzz/findings/values.h"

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
    json_object_set_new(sum, "comparison",
                        json_deep_copy(change_prevailing(json_object_get(sum, "comparison"),
                                                         json_object_get(more, "comparison"))));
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

static json_t *counts_by_name(const json_t *builds) {
    json_t *counts = json_object();
    g_autoptr(GPtrArray) ids = value_sorted_keys(builds);
    for (unsigned i = 0; i < ids->len; i++) {
        const json_t *each = json_object_get(builds, ids->pdata[i]);
        json_object_set_new(
            counts, builds_name(builds, ids->pdata[i]),
            json_pack("{s:I, s:s?, s:O*}", "count", (json_int_t)field_integer(each, "count"),
                      "known", sighting_label(each), "excused", json_object_get(each, "excused")));
    }
    return counts;
}

json_t *sightings_describe(const json_t *builds, const char *known) {
    json_auto_t *sum = json_object();
    bool is_new_outside_comparison = false;
    FOR_FIELDS(id, each, builds) {
        sighting_add(sum, each);
        if (sighting_label(each) == NULL) {
            known = "";
            is_new_outside_comparison |= field_integer(each, "current") > 0 &&
                                         !json_is_true(json_object_get(each, "is_compared"));
        }
    }
    const json_t *comparison = json_object_get(sum, "comparison");
    bool fails = comparison == NULL
                     ? *known == '\0'
                     : change_of(comparison) == CHANGE_REGRESSED || is_new_outside_comparison;
    json_t *fields = json_pack(
        "{s:s?, s:b, s:I, s:o, s:o, s:b, s:O*}", "known", *known == '\0' ? NULL : known, "fails",
        fails, "count", (json_int_t)field_integer(sum, "count"), "jdks", counts_by_name(builds),
        "last_seen", value_of_date(field_integer(sum, "seen_at")), "earlier_run",
        field_integer(sum, "current") == 0, "change", json_object_get(comparison, "change"));
    if (comparison != NULL) {
        json_object_set_new(fields, "rates",
                            json_pack("{s:O*, s:O*}", "new", json_object_get(comparison, "new"),
                                      "baseline", json_object_get(comparison, "baseline")));
    }
    return fields;
}
