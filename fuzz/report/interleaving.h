// A finding's interleaving, checked and in order, as the table, the timeline and the trace draw it.
#pragma once

#include <glib.h>
#include <jansson.h>

typedef enum {
    STEP_PLAIN,
    STEP_CAUSE,
    STEP_VIOLATION,
} step_mark;

// A step, or a suspension. Times are microseconds from the first step.
typedef struct {
    size_t lane;
    const char *text;
    step_mark mark;
    double begin;
    double end; // equals `begin` for an instant
} lane_span;

// It borrows its texts from the finding.
typedef struct {
    size_t lane_count;
    const char **lanes;
    size_t step_count;
    lane_span *steps; // by their beginning
    size_t suspension_count;
    lane_span *suspensions;
} interleaving;

// What names no lane is left out. A suspension with no end lasts beyond the last step.
interleaving interleaving_of(const json_t *finding);
void interleaving_clear(interleaving *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(interleaving, interleaving_clear)

// Whether one of the spans on `lane` began before `time` and had not ended by then.
bool interleaving_covers(const lane_span *spans, size_t count, size_t lane, double time);

// "step", "cause" or "violation".
const char *interleaving_mark_name(step_mark mark);

// Finds the first violation, and the last cause before it.
bool interleaving_arrow(const interleaving *self, const lane_span **cause,
                        const lane_span **violation);

// The table with one column a lane.
void interleaving_append_table(GString *text, const interleaving *self);
