#include "fuzz/findings/change.h"

#include "fuzz/findings/values.h"

const char *change_name(change_kind change) {
    static const char *const names[] = {"", "same", "undecided", "improved", "regressed"};
    return names[change];
}

change_kind change_of(const json_t *fields) {
    change_kind change = CHANGE_REGRESSED;
    while (change > CHANGE_NONE &&
           !g_str_equal(field_text(fields, "change"), change_name(change))) {
        change--;
    }
    return change;
}

static double hits_of(const json_t *comparison) {
    return field_number(json_object_get(comparison, "new"), "hits") +
           field_number(json_object_get(comparison, "baseline"), "hits");
}

json_t *change_prevailing(const json_t *left, const json_t *right) {
    bool is_right = change_of(left) != change_of(right) ? change_of(right) > change_of(left)
                                                        : hits_of(right) > hits_of(left);
    return (json_t *)(is_right ? right : left);
}
