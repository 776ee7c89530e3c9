// An interleaving in order and from its first step, as the table, the drawing and the trace show
// it.
#pragma once

#include "fuzz/report/findings/interleaving.h"

// It borrows its texts from the interleaving. An instant ends as it begins.
typedef struct {
    size_t lane_count;
    const char **lanes;
    size_t step_count;
    lane_span *steps; // by their beginning
    size_t suspension_count;
    lane_span *suspensions;
} timeline;

//  A suspension with no end lasts beyond the last step.
timeline timeline_of(const interleaving *source);
void timeline_clear(timeline *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timeline, timeline_clear)

// Whether one of the spans on `lane` began before `time` and had not ended by then.
bool timeline_covers(const lane_span *spans, size_t count, size_t lane, double time);

// Finds the first violation, and the last cause before it.
bool timeline_arrow(const timeline *self, const lane_span **cause, const lane_span **violation);

// The table with one column a lane.
void timeline_append_table(GString *text, const timeline *self);
