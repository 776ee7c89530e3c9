#include "fuzz/report/interleaving.h"

#include "fuzz/findings/values.h"
#include "fuzz/report/columns.h"

#include <math.h>

enum {
    INDENT = 2,
    GAP = 2,
    MARK_WIDTH = 2,
    NARROWEST_LANE = 8,
};

static int compare_beginnings(const void *left, const void *right, void *) {
    double first = field_number(*(json_t *const *)left, "begin_us");
    double second = field_number(*(json_t *const *)right, "begin_us");
    return (first > second) - (first < second);
}

static lane_span *read_spans(const json_t *list, size_t lane_count, size_t *count) {
    json_auto_t *sorted = json_array();
    json_array_extend(sorted, (json_t *)list);
    value_sort(sorted, compare_beginnings, NULL);
    lane_span *spans = g_new0(lane_span, json_array_size(sorted) + 1);
    FOR_ITEMS(item, sorted) {
        size_t lane = (size_t)field_integer(item, "lane");
        const char *mark = field_text(item, "mark");
        double begin = field_number(item, "begin_us");
        bool has_end = json_is_number(json_object_get(item, "end_us"));
        if (lane < lane_count) {
            spans[(*count)++] = (lane_span){
                .lane = lane,
                .text = field_text(item, "text"),
                .mark = g_str_equal(mark, "violation") ? STEP_VIOLATION
                        : g_str_equal(mark, "cause")   ? STEP_CAUSE
                                                       : STEP_PLAIN,
                .begin = begin,
                .end = has_end ? fmax(begin, field_number(item, "end_us")) : NAN,
            };
        }
    }
    return spans;
}

interleaving interleaving_of(const json_t *finding) {
    const json_t *source = json_object_get(finding, "interleaving");
    const json_t *lanes = json_object_get(source, "lanes");
    interleaving self = {.lane_count = json_array_size(lanes)};
    self.lanes = g_new0(const char *, self.lane_count + 1);
    FOR_ITEMS(lane, lanes) {
        self.lanes[lane_index] = value_text(lane);
    }
    self.steps = read_spans(json_object_get(source, "steps"), self.lane_count, &self.step_count);
    self.suspensions =
        read_spans(json_object_get(source, "suspensions"), self.lane_count, &self.suspension_count);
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

void interleaving_clear(interleaving *self) {
    g_free((void *)self->lanes);
    g_free(self->steps);
    g_free(self->suspensions);
}

bool interleaving_covers(const lane_span *spans, size_t count, size_t lane, double time) {
    for (size_t i = 0; i < count; i++) {
        if (spans[i].lane == lane && spans[i].begin < time && time < spans[i].end) {
            return true;
        }
    }
    return false;
}

const char *interleaving_mark_name(step_mark mark) {
    return mark == STEP_VIOLATION ? "violation" : mark == STEP_CAUSE ? "cause" : "step";
}

bool interleaving_arrow(const interleaving *self, const lane_span **cause,
                        const lane_span **violation) {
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
static size_t *lane_columns(const interleaving *self, size_t first) {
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

static void append_heading(GString *text, const interleaving *self, const size_t *columns) {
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
static const char *idle_sign(const interleaving *self, size_t lane, double time, legend *used) {
    if (interleaving_covers(self->steps, self->step_count, lane, time)) {
        used->call = true;
        return "|";
    }
    if (interleaving_covers(self->suspensions, self->suspension_count, lane, time)) {
        used->suspension = true;
        return ":";
    }
    return "";
}

static void append_step(GString *text, const interleaving *self, const lane_span *step,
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

void interleaving_append_table(GString *text, const interleaving *self) {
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
