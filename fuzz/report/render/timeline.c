#include "fuzz/report/render/timeline.h"

#include "fuzz/report/render/columns.h"

#include <math.h>

enum {
    INDENT = 2,
    GAP = 2,
    MARK_WIDTH = 2,
    NARROWEST_LANE = 8,
};

static int compare_beginnings(const void *left, const void *right) {
    double first = ((const lane_span *)left)->begin;
    double second = ((const lane_span *)right)->begin;
    return (first > second) - (first < second);
}

// With a span of zeros after the last.
static lane_span *sorted_spans(const GArray *spans) {
    GArray *sorted = g_array_new(true, false, sizeof(lane_span));
    for (guint i = 0; i < spans->len; i++) {
        lane_span span = g_array_index(spans, lane_span, i);
        span.end = span.end < span.begin ? span.begin : span.end;
        g_array_append_val(sorted, span);
    }
    g_array_sort(sorted, compare_beginnings);
    return (lane_span *)g_array_free(sorted, false);
}

timeline timeline_of(const interleaving *source) {
    timeline self = {source->lanes->len,       (const char **)source->lanes->pdata,
                     source->steps->len,       sorted_spans(source->steps),
                     source->suspensions->len, sorted_spans(source->suspensions)};
    double origin = self.steps[0].begin;
    double last = 0;
    for (lane_span *step = self.steps; step < self.steps + self.step_count; step++) {
        step->end = (isnan(step->end) ? step->begin : step->end) - origin;
        step->begin -= origin;
        last = fmax(last, step->end);
    }
    for (lane_span *span = self.suspensions; span < self.suspensions + self.suspension_count;
         span++) {
        span->begin -= origin;
        span->end = isnan(span->end) ? fmax(last, span->begin) + 1 : span->end - origin;
    }
    return self;
}

void timeline_clear(timeline *self) {

    g_free(self->steps);
    g_free(self->suspensions);
}

bool timeline_covers(const lane_span *spans, size_t count, size_t lane, double time) {
    for (size_t i = 0; i < count; i++) {
        if (spans[i].lane == lane && spans[i].begin < time && time < spans[i].end) {
            return true;
        }
    }
    return false;
}

bool timeline_arrow(const timeline *self, const lane_span **cause, const lane_span **violation) {
    *cause = NULL;
    for (const lane_span *step = self->steps; step < self->steps + self->step_count; step++) {
        if (step->mark == STEP_VIOLATION) {
            *violation = step;
            return *cause != NULL;
        }
        *cause = step->mark == STEP_CAUSE ? step : *cause;
    }
    return false;
}

static size_t widest_line(const char *text) {
    g_auto(GStrv) lines = columns_wrap(text, COLUMNS_WIDTH);
    size_t width = 0;
    for (char **line = lines; *line != NULL; line++) {
        width = MAX(width, columns_of(*line));
    }
    return width;
}

// Where each lane starts, and after them where the table ends. The widest lane gives way first.
static size_t *lane_columns(const timeline *self, size_t first) {
    g_autofree size_t *widths = g_new0(size_t, self->lane_count + 1);
    size_t total = first;
    for (size_t lane = 0; lane < self->lane_count; lane++) {
        widths[lane] = MAX(NARROWEST_LANE, widest_line(self->lanes[lane]));
        for (const lane_span *step = self->steps; step < self->steps + self->step_count; step++) {
            widths[lane] = MAX(widths[lane], step->lane == lane ? widest_line(step->text) : 0);
        }
        total += GAP + widths[lane];
    }
    for (; total > COLUMNS_WIDTH + GAP; total--) {
        size_t widest = 0;
        for (size_t lane = 0; lane < self->lane_count; lane++) {
            widest = widths[lane] >= widths[widest] ? lane : widest;
        }
        widths[widest] -= widths[widest] > NARROWEST_LANE;
    }
    size_t *columns = g_new0(size_t, self->lane_count + 1);
    columns[0] = first;
    for (size_t lane = 0; lane < self->lane_count; lane++) {
        columns[lane + 1] = columns[lane] + widths[lane] + GAP;
    }
    return columns;
}

static size_t lane_width(const size_t *columns, size_t lane) {
    return columns[lane + 1] - columns[lane] - GAP;
}

static void append_heading(GString *text, const timeline *self, const size_t *columns) {
    for (size_t lane = 0; lane < self->lane_count; lane++) {
        g_auto(GStrv) lines = columns_wrap(self->lanes[lane], lane_width(columns, lane));
        columns_pad(text, columns[lane]);
        g_string_append(text, lines[0]);
    }
    columns_end_line(text);
    for (size_t lane = 0; lane < self->lane_count; lane++) {
        columns_pad(text, columns[lane]);
        for (size_t i = 0; i < lane_width(columns, lane); i++) {
            g_string_append_c(text, '-');
        }
    }
    columns_end_line(text);
}

typedef struct {
    bool cause, violation, suspension, call;
} legend;

// What a lane shows while another takes a step.
static const char *idle_sign(const timeline *self, size_t lane, double time, legend *used) {
    if (timeline_covers(self->steps, self->step_count, lane, time)) {
        used->call = true;
        return "|";
    }
    if (timeline_covers(self->suspensions, self->suspension_count, lane, time)) {
        used->suspension = true;
        return ":";
    }
    return "";
}

static void append_step(GString *text, const timeline *self, const lane_span *step,
                        const size_t *columns, legend *used) {
    used->cause |= step->mark == STEP_CAUSE;
    used->violation |= step->mark == STEP_VIOLATION;
    g_string_append_printf(text, "%*s%c %*.1f", INDENT, "", " *!"[step->mark],
                           (int)(columns[0] - INDENT - MARK_WIDTH - GAP), step->begin);
    g_auto(GStrv) lines = columns_wrap(step->text, lane_width(columns, step->lane));
    for (char **line = lines; *line != NULL; line++) {
        for (size_t lane = 0; lane < self->lane_count; lane++) {
            columns_pad(text, columns[lane]);
            g_string_append(text,
                            lane == step->lane ? *line : idle_sign(self, lane, step->begin, used));
        }
        columns_end_line(text);
    }
}

void timeline_append_table(GString *text, const timeline *self) {
    if (self->step_count == 0) {
        return;
    }
    int time_width = g_snprintf(NULL, 0, "%.1f", self->steps[self->step_count - 1].begin);
    g_autofree size_t *columns = lane_columns(self, INDENT + MARK_WIDTH + (size_t)time_width + GAP);
    g_string_append_printf(text, "%*s", INDENT + MARK_WIDTH + time_width, "us");
    append_heading(text, self, columns);
    legend used = {0};
    for (size_t i = 0; i < self->step_count; i++) {
        append_step(text, self, &self->steps[i], columns, &used);
    }
    if (used.cause || used.violation || used.suspension || used.call) {
        g_string_append_printf(text, "\n%*s%s%s%s%s", INDENT, "", used.cause ? "* cause   " : "",
                               used.violation ? "! where it shows   " : "",
                               used.suspension ? ": suspended   " : "",
                               used.call ? "| still in its last step" : "");
        columns_end_line(text);
    }
}
