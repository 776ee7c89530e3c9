#include "fuzz/diagnose/replay/absence.h"

#include <inttypes.h>

static void add_idle_pauses(const runner *in, const plan *wanted, const plan_course *course,
                            GPtrArray *reasons) {
    const char *obstacle =
        in->jdk->symbols == NULL ? NULL : symbols_why_no_pauses(in->jdk->symbols);
    if (wanted->pause_count > 0 && (!in->options.pauses || obstacle != NULL)) {
        g_ptr_array_add(reasons, g_strconcat("its pauses were not placed, because ",
                                             obstacle != NULL ? obstacle : "of --pauses", NULL));
        return;
    }
    uint64_t idle = course_idle_pauses(course, wanted);
    for (uint32_t i = 0; i < wanted->pause_count; i++) {
        if (idle >> i & 1) {
            g_ptr_array_add(
                reasons, g_strdup_printf(
                             course->unplaced_pauses >> i & 1
                                 ? "its pause in %s could not be placed, as this build has no such "
                                   "function to pause in"
                                 : "no thread reached its pause in %s, which may be inlined here",
                             wanted->pauses[i].symbol));
        }
    }
}

json_t *absence_doubts(const runner *in, const plan *wanted, const plan_course *course) {
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    if (course->other[0] != '\0') {
        g_ptr_array_add(reasons, g_strconcat("it showed ", course->other, " instead", NULL));
    }
    jdk_add_departures(in->jdk, wanted, reasons);
    add_idle_pauses(in, wanted, course, reasons);
    if (course->lost_jvms > 0) {
        g_ptr_array_add(reasons, g_strdup_printf("%" PRIu64 " of its JVMs were killed or stalled, "
                                                 "and could not be judged",
                                                 course->lost_jvms));
    }
    if (in->options.interrupted()) {
        g_ptr_array_add(
            reasons,
            g_strdup("it was interrupted, or its time ran out while a hang was being confirmed"));
    } else if (!course->reached) {
        g_ptr_array_add(reasons, g_strdup("the plan never reached its check"));
    }
    json_t *doubts = json_array();
    for (guint i = 0; i < reasons->len; i++) {
        guint first = 0;
        g_ptr_array_find_with_equal_func(reasons, reasons->pdata[i], g_str_equal, &first);
        if (first == i) {
            g_autofree char *valid = g_utf8_make_valid(reasons->pdata[i], -1);
            json_array_append_new(doubts, json_string(valid));
        }
    }
    return doubts;
}
