#include "fuzz/diagnose/explain/annotate.h"

#include "fuzz/report/describe/excerpt.h"
#include "fuzz/report/findings/values.h"

#include <math.h>

static uint8_t actor_of(const plan *of, const recording *example, const entered *call) {
    unsigned actor = recording_is_by(example, of, call, example->subject) ? example->subject : 0;
    while (actor < ACTOR_OTHER && !((actor < of->worker_count || actor >= FIRST_CONTROLLER) &&
                                    recording_is_by(example, of, call, actor))) {
        actor++;
    }
    return (uint8_t)actor;
}

static void add_step(interleaving *shown, const plan *of, const recording *example,
                     const entered *call) {
    if (call != NULL) {
        g_autofree char *text = g_strconcat(g_quark_to_string(call->function), "()", NULL);
        interleaving_add(shown,
                         (lane_span){excerpt_lane(shown, of, actor_of(of, example, call)), text,
                                     STEP_PLAIN,
                                     (double)(int64_t)(call->time - example->origin) / 1e3, NAN});
    }
}

json_t *annotate_interleaving(const plan *of, const recording *example, const json_t *ranked) {
    enum {
        SUSPECTS_SHOWN = 3
    };
    g_autoptr(interleaving) shown = interleaving_copy(example->interleaving);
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
        add_step(shown, of, example, before);
        add_step(shown, of, example, after);
    }
    return interleaving_to_json(shown);
}
