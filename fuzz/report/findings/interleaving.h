// The few steps that show a finding, by thread.
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    STEP_PLAIN,
    STEP_CAUSE,
    STEP_VIOLATION,
} step_mark;

// A step, or a suspension. Times are in microseconds.
typedef struct {
    size_t lane;
    const char *text; // NULL for a suspension
    step_mark mark;
    double begin;
    double end; // NAN for an instant, and for a suspension that has not ended
} lane_span;

typedef struct {
    GPtrArray *lanes;    // their names
    GArray *steps;       // of lane_span
    GArray *suspensions; // likewise
    GStringChunk *texts;
} interleaving;

interleaving *interleaving_new(void);
interleaving *interleaving_copy(const interleaving *self);
void interleaving_free(interleaving *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(interleaving, interleaving_free)

// The lane of this name, which is added if it is new.
size_t interleaving_lane(interleaving *self, const char *name);

// Copies the span's text. One without a text is a suspension.
void interleaving_add(interleaving *self, lane_span span);

// "step", "cause" or "violation".
const char *interleaving_mark_name(step_mark mark);

json_t *interleaving_to_json(const interleaving *self);

// Leaves out what names no lane.
interleaving *interleaving_from_json(const json_t *value);
