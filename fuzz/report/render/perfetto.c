#include "fuzz/report/render/perfetto.h"

#include "fuzz/report/render/timeline.h"

static json_t *add_event(json_t *events, const char *phase, const char *category, const char *name,
                         size_t lane, double time) {
    json_t *event = json_pack("{s:s, s:s, s:s, s:f, s:i, s:i}", "ph", phase, "cat", category,
                              "name", name, "ts", time, "pid", 1, "tid", (int)lane + 2);
    json_array_append_new(events, event);
    return event;
}

static void add_name(json_t *events, const char *what, size_t lane, const char *name) {
    json_object_set_new(add_event(events, "M", "__metadata", what, lane, 0), "args",
                        json_pack("{s:s}", "name", name));
}

// Two events that share an id: the ends of a span with its own track, or of an arrow.
static void add_pair(json_t *events, const char *const phases[2], const char *category,
                     const char *name, const size_t lanes[2], const double times[2]) {
    json_int_t id = (json_int_t)json_array_size(events);
    for (size_t i = 0; i < 2; i++) {
        json_t *event = add_event(events, phases[i], category, name, lanes[i], times[i]);
        json_object_set_new(event, "id", json_integer(id));
    }
}

static void add_async(json_t *events, const char *category, const char *name,
                      const lane_span *span) {
    add_pair(events, (const char *[]){"b", "e"}, category, name, (size_t[]){span->lane, span->lane},
             (double[]){span->begin, span->end});
}

// The slices of one track must nest.
static bool nests(const timeline *order, const lane_span *step) {
    for (const lane_span *earlier = order->steps; earlier < step; earlier++) {
        if (earlier->lane == step->lane && step->begin < earlier->end && earlier->end < step->end) {
            return false;
        }
    }
    return true;
}

static void add_step(json_t *events, const timeline *order, const lane_span *step) {
    const char *category = interleaving_mark_name(step->mark);
    if (!nests(order, step)) {
        add_async(events, category, step->text, step);
    } else if (step->end > step->begin || step->mark != STEP_PLAIN) { // an arrow needs slices
        json_object_set_new(add_event(events, "X", category, step->text, step->lane, step->begin),
                            "dur", json_real(MAX(step->end - step->begin, 0.001)));
    } else {
        add_event(events, "i", category, step->text, step->lane, step->begin);
    }
}

json_t *perfetto_trace(const finding *shown) {
    g_auto(timeline) order = timeline_of(shown->interleaving);
    json_t *events = json_array();
    add_name(events, "process_name", 0, shown->signature);
    for (size_t lane = 0; lane < order.lane_count; lane++) {
        add_name(events, "thread_name", lane, order.lanes[lane]);
    }
    for (size_t i = 0; i < order.step_count; i++) {
        add_step(events, &order, &order.steps[i]);
    }
    for (size_t i = 0; i < order.suspension_count; i++) {
        const lane_span *span = &order.suspensions[i];
        g_autofree char *name = g_strconcat(order.lanes[span->lane], " suspended", NULL);
        add_async(events, "suspension", name, span);
    }
    const lane_span *cause = NULL;
    const lane_span *violation = NULL;
    if (timeline_arrow(&order, &cause, &violation)) {
        add_pair(events, (const char *[]){"s", "f"}, "flow", "leads to",
                 (size_t[]){cause->lane, violation->lane},
                 (double[]){cause->begin, violation->begin});
        // Ends at the slice that it lies in, and not at the next one.
        json_object_set_new(json_array_get(events, json_array_size(events) - 1), "bp",
                            json_string("e"));
    }
    return json_pack("{s:s, s:o}", "displayTimeUnit", "ns", "traceEvents", events);
}
