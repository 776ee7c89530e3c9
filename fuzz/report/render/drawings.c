#include "fuzz/report/render/drawings.h"

#include "fuzz/report/findings/values.h"
#include "fuzz/report/render/columns.h"
#include "fuzz/report/render/markup.h"
#include "fuzz/report/render/wording.h"

#include <math.h>

enum {
    TIMELINE_WIDTH = 1000,
    LANE_HEIGHT = 38,
    LANE_START = 190,
    LANE_NAME_COLUMNS = 24,
    STEP_HEIGHT = 20,
    AXIS_HEIGHT = 22,
    TICK_DISTANCE = 70,
};

// A race lasts nanoseconds and the wait for it milliseconds, so the axis keeps the order of the
// moments and spaces them evenly.
static int compare_moments(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static GArray *moments_of(const timeline *order) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < order->step_count; i++) {
        g_array_append_vals(all, (double[]){order->steps[i].begin, order->steps[i].end}, 2);
    }
    for (size_t i = 0; i < order->suspension_count; i++) {
        const lane_span *span = &order->suspensions[i];
        g_array_append_vals(all, (double[]){fmax(span->begin, 0), fmax(span->end, 0)}, 2);
    }
    g_array_sort(all, compare_moments);
    GArray *moments = g_array_new(false, false, sizeof(double));
    for (unsigned i = 0; i < all->len; i++) {
        if (i == 0 || g_array_index(all, double, i) > g_array_index(all, double, i - 1)) {
            g_array_append_val(moments, g_array_index(all, double, i));
        }
    }
    return moments;
}

static double x_of(const GArray *moments, double time) {
    unsigned rank = 0;
    while (rank + 1 < moments->len && g_array_index(moments, double, rank) < time) {
        rank++;
    }
    const double margin = 30;
    return LANE_START + margin +
           (TIMELINE_WIDTH - LANE_START - 2 * margin) * rank / MAX(moments->len - 1, 1);
}

static double y_of(size_t lane) {
    return ((double)lane + 0.5) * LANE_HEIGHT;
}

static void append_lanes(GString *html, const timeline *order) {
    for (size_t lane = 0; lane < order->lane_count; lane++) {
        g_auto(GStrv) name = columns_wrap(order->lanes[lane], LANE_NAME_COLUMNS);
        g_string_append_printf(html, "<g class=lane><path d='M%d %.0fH%d'/><text x='%d' y='%.0f'>",
                               LANE_START, y_of(lane), TIMELINE_WIDTH, LANE_START - 10, y_of(lane));
        markup_append(html, "%s%s</text></g>\n", name[0], name[1] == NULL ? "" : "…");
    }
}

static void append_axis(GString *html, const GArray *moments, double bottom) {
    double free_from = 0;
    for (unsigned i = 0; i < moments->len; i++) {
        double time = g_array_index(moments, double, i);
        double x = x_of(moments, time);
        if (x >= free_from) {
            g_string_append_printf(
                html,
                "<g class=tick><path d='M%.1f 0V%.0f'/><text x='%.1f' y='%.0f'>%s</text></g>\n", x,
                bottom, x, bottom + AXIS_HEIGHT / 2.0, wording_microseconds(time).text);
            free_from = x + TICK_DISTANCE;
        }
    }
}

// An instant is a circle, and a call a bar from its beginning to its end.
static void append_step(GString *html, const GArray *moments, const lane_span *step,
                        size_t number) {
    double left = x_of(moments, step->begin);
    double width = x_of(moments, step->end) - left;
    double grown = fmax(STEP_HEIGHT - width, 0);
    markup_append(html, "<g class=%s><title>%s</title>", interleaving_mark_name(step->mark),
                  step->text);
    g_string_append_printf(html,
                           "<rect x='%.1f' y='%.0f' width='%.1f' height='%d' rx='%d'/>"
                           "<text x='%.1f' y='%.0f'>%zu</text></g>\n",
                           left - grown / 2, y_of(step->lane) - STEP_HEIGHT / 2.0, width + grown,
                           STEP_HEIGHT, width > 0 ? 3 : STEP_HEIGHT / 2,
                           left - grown / 2 + STEP_HEIGHT / 2.0, y_of(step->lane), number);
}

void drawing_append_timeline(GString *html, const timeline *order) {
    g_autoptr(GArray) moments = moments_of(order);
    double bottom = (double)order->lane_count * LANE_HEIGHT;
    g_string_append_printf(
        html, "<svg class=timeline role=img aria-label='Timeline' viewBox='0 0 %d %.0f'>\n",
        TIMELINE_WIDTH, bottom + AXIS_HEIGHT);
    append_axis(html, moments, bottom);
    for (size_t i = 0; i < order->suspension_count; i++) {
        const lane_span *span = &order->suspensions[i];
        double left = x_of(moments, span->begin);
        g_string_append_printf(html,
                               "<rect class=suspended x='%.1f' y='%.0f' width='%.1f' "
                               "height='%d'><title>suspended</title></rect>\n",
                               left, y_of(span->lane) - LANE_HEIGHT / 2.0 + 4,
                               x_of(moments, span->end) - left, LANE_HEIGHT - 8);
    }
    append_lanes(html, order);
    const lane_span *cause = NULL;
    const lane_span *violation = NULL;
    if (timeline_arrow(order, &cause, &violation)) {
        g_string_append_printf(html, "<path class=arrow d='M%.1f %.0fL%.1f %.0f'/>\n",
                               x_of(moments, cause->end), y_of(cause->lane),
                               x_of(moments, violation->begin), y_of(violation->lane));
    }
    for (size_t i = 0; i < order->step_count; i++) {
        append_step(html, moments, &order->steps[i], i + 1);
    }
    g_string_append(html, "</svg>\n");
}

void drawing_append_history(GString *html, const run_summary *summary, const char *series,
                            const char *title) {
    const double left = 55, right = 490, top = 12, bottom = 150;
    const json_t *history = json_object_get(summary->totals, "history");
    double duration = fmax(field_number(summary->totals, "elapsed_s"), 0.001);
    int64_t most = 1;
    FOR_ITEMS(point, history) {
        duration = fmax(duration, field_number(point, "t_s"));
        most = MAX(most, field_integer(point, series));
    }
    g_autoptr(GString) stairs = g_string_new(NULL);
    g_string_append_printf(stairs, "M%.0f %.0f", left, bottom);
    FOR_ITEMS(point, history) {
        g_string_append_printf(
            stairs, "H%.1fV%.1f", left + (right - left) * field_number(point, "t_s") / duration,
            bottom - (bottom - top) * field_number(point, series) / (double)most);
    }
    g_string_append_printf(stairs, "H%.0f", right);
    markup_append(html,
                  "<figure><figcaption>%s</figcaption><svg class=chart role=img aria-label='%s' "
                  "viewBox='0 0 500 175'>",
                  title, title);
    g_string_append_printf(html, "<path class=axis d='M%.0f %.0fH%.0fM%.0f %.0fH%.0f'/>", left, top,
                           right, left, bottom, right);
    g_string_append_printf(html, "<path class=area d='%sV%.0fZ'/><path class=line d='%s'/>",
                           stairs->str, bottom, stairs->str);
    g_string_append_printf(html,
                           "<text x='%.0f' y='%.0f'>%s</text><text x='%.0f' y='%.0f'>0</text>"
                           "<text x='%.0f' y='%.0f'>%s of fuzzing</text></svg></figure>\n",
                           left - 8, top, wording_count(most).text, left - 8, bottom, right,
                           bottom + 15, wording_seconds(duration).text);
}
