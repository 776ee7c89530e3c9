#include "fuzz/report/findings/interleaving.h"

#include "fuzz/base/text.h"
#include "fuzz/report/findings/values.h"

#include <math.h>

interleaving *interleaving_new(void) {
    interleaving *self = g_new(interleaving, 1);
    *self = (interleaving){.lanes = g_ptr_array_new_with_free_func(g_free),
                           .steps = g_array_new(false, false, sizeof(lane_span)),
                           .suspensions = g_array_new(false, false, sizeof(lane_span)),
                           .texts = g_string_chunk_new(1024)};
    return self;
}

interleaving *interleaving_copy(const interleaving *self) {
    interleaving *copy = interleaving_new();
    g_ptr_array_extend(copy->lanes, self->lanes, text_copy, NULL);
    for (guint i = 0; i < self->steps->len; i++) {
        interleaving_add(copy, g_array_index(self->steps, lane_span, i));
    }
    g_array_append_vals(copy->suspensions, self->suspensions->data, self->suspensions->len);
    return copy;
}

void interleaving_free(interleaving *self) {
    g_ptr_array_unref(self->lanes);
    g_array_unref(self->steps);
    g_array_unref(self->suspensions);
    g_string_chunk_free(self->texts);
    g_free(self);
}

size_t interleaving_lane(interleaving *self, const char *name) {
    guint lane = 0;
    if (!g_ptr_array_find_with_equal_func(self->lanes, name, g_str_equal, &lane)) {
        lane = self->lanes->len;
        g_ptr_array_add(self->lanes, g_strdup(name));
    }
    return lane;
}

void interleaving_add(interleaving *self, lane_span span) {
    span.text = span.text == NULL ? NULL : g_string_chunk_insert(self->texts, span.text);
    g_array_append_val(span.text == NULL ? self->suspensions : self->steps, span);
}

const char *interleaving_mark_name(step_mark mark) {
    return mark == STEP_VIOLATION ? "violation" : mark == STEP_CAUSE ? "cause" : "step";
}

static json_t *spans_to_json(const GArray *spans) {
    json_t *list = json_array();
    for (guint i = 0; i < spans->len; i++) {
        const lane_span *span = &g_array_index(spans, lane_span, i);
        json_array_append_new(
            list, json_pack("{s:I, s:s*, s:f, s:o*, s:s*}", "lane", (json_int_t)span->lane, "text",
                            span->text, "begin_us", span->begin, "end_us",
                            isnan(span->end) ? NULL : json_real(span->end), "mark",
                            span->mark == STEP_PLAIN ? NULL : interleaving_mark_name(span->mark)));
    }
    return list;
}

json_t *interleaving_to_json(const interleaving *self) {
    return json_pack("{s:o, s:o, s:o}", "lanes", value_of_texts(self->lanes), "steps",
                     spans_to_json(self->steps), "suspensions", spans_to_json(self->suspensions));
}

static void add_spans(interleaving *self, const json_t *list, bool are_steps) {
    FOR_ITEMS(item, list) {
        lane_span span = {.lane = (size_t)field_integer(item, "lane"),
                          .text = are_steps ? field_text(item, "text") : NULL,
                          .mark = STEP_VIOLATION,
                          .begin = field_number(item, "begin_us"),
                          .end = json_is_number(json_object_get(item, "end_us"))
                                     ? field_number(item, "end_us")
                                     : NAN};
        while (span.mark > STEP_PLAIN &&
               !g_str_equal(field_text(item, "mark"), interleaving_mark_name(span.mark))) {
            span.mark--;
        }
        if (span.lane < self->lanes->len) {
            interleaving_add(self, span);
        }
    }
}

interleaving *interleaving_from_json(const json_t *value) {
    interleaving *self = interleaving_new();
    value_add_texts(self->lanes, json_object_get(value, "lanes"));
    add_spans(self, json_object_get(value, "steps"), true);
    add_spans(self, json_object_get(value, "suspensions"), false);
    return self;
}
