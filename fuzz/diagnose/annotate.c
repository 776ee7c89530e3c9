#include "fuzz/diagnose/annotate.h"

#include "fuzz/explain/narrate.h"
#include "fuzz/findings/values.h"

static json_int_t lane_of(json_t *lanes, const plan *of, const recording *example,
                          const entered *call) {
    unsigned actor = recording_is_by(example, of, call, example->subject) ? example->subject : 0;
    while (actor < ACTOR_OTHER && !((actor < of->worker_count || actor >= FIRST_CONTROLLER) &&
                                    recording_is_by(example, of, call, actor))) {
        actor++;
    }
    g_autoptr(GString) name = g_string_new(NULL);
    narrate_actor(name, of, (uint8_t)actor);
    FOR_ITEMS(lane, lanes) {
        if (g_str_equal(value_text(lane), name->str)) {
            return (json_int_t)lane_index;
        }
    }
    json_array_append_new(lanes, json_string(name->str));
    return (json_int_t)json_array_size(lanes) - 1;
}

static void add_step(json_t *interleaving, const plan *of, const recording *example,
                     const entered *call) {
    if (call != NULL) {
        json_array_append_new(
            json_object_get(interleaving, "steps"),
            json_pack("{s:I,s:o,s:f}", "lane",
                      lane_of(json_object_get(interleaving, "lanes"), of, example, call), "text",
                      json_sprintf("%s()", g_quark_to_string(call->function)), "begin_us",
                      (double)(int64_t)(call->time - example->origin) / 1e3));
    }
}

json_t *annotate_interleaving(const plan *of, const recording *example, const json_t *ranked) {
    enum {
        SUSPECTS_SHOWN = 3
    };
    json_t *interleaving = json_deep_copy(example->interleaving);
    for (size_t i = 0; i < MIN(json_array_size(ranked), SUSPECTS_SHOWN); i++) {
        GQuark function = g_quark_try_string(field_text(json_array_get(ranked, i), "symbol"));
        const entered *before = NULL;
        const entered *after = NULL;
        for (guint j = 0; j < example->calls->len && after == NULL; j++) {
            const entered *call = recording_call(example, j);
            if (call->function == function && call->time <= example->symptom) {
                *(call->time < example->cause ? &before : &after) = call;
            }
        }
        add_step(interleaving, of, example, before);
        add_step(interleaving, of, example, after);
    }
    return interleaving;
}
