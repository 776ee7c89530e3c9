#include "fuzz/findings/sighting.h"

#include "fuzz/findings/values.h"

static uint64_t add_to(json_t *object, const char *field, uint64_t more) {
    uint64_t before = (uint64_t)field_integer(object, field);
    json_object_set_new(object, field, json_integer((json_int_t)(before + more)));
    return before;
}

uint64_t sighting_count(json_t *self, const char *bug, uint64_t count, int64_t time) {
    uint64_t before = add_to(self, "count", count);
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

void sighting_add(json_t *sum, const json_t *more) {
    add_to(sum, "count", (uint64_t)field_integer(more, "count"));
    FOR_FIELDS(bug, count, json_object_get(more, "excused")) {
        add_to(field_ensure_object(sum, "excused"), bug, (uint64_t)json_integer_value(count));
    }
    if (field_integer(more, "new_at") > field_integer(sum, "new_at")) {
        json_object_set_new(sum, "new_at", json_integer(field_integer(more, "new_at")));
    }
    sighting_list(sum, field_text(more, "listed_as"), field_integer(more, "listed_at"));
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
