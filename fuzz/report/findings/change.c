#include "fuzz/report/findings/change.h"

#include "fuzz/base/rate.h"
#include "fuzz/report/findings/values.h"

static const char *const side_names[SIDE_COUNT] = {"new", "baseline"};

const char *change_name(change_kind change) {
    static const char *const names[] = {"", "same", "undecided", "improved", "regressed"};
    return names[change];
}

static uint64_t hits_of(measured_change change) {
    return change.counts[SIDE_NEW].hits + change.counts[SIDE_BASELINE].hits;
}

bool change_prevails(measured_change other, measured_change held) {
    return other.kind != held.kind ? other.kind > held.kind : hits_of(other) > hits_of(held);
}

json_t *change_rates_to_json(measured_change change) {
    json_t *rates = json_object();
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        hit_count count = change.counts[side];
        rate_interval interval = rate_interval_of(count.hits, count.checks);
        json_object_set_new(rates, side_names[side],
                            json_pack("{s:I,s:I,s:f,s:[f,f]}", "hits", (json_int_t)count.hits,
                                      "checks", (json_int_t)count.checks, "rate",
                                      (double)count.hits / (double)MAX(count.checks, 1), "interval",
                                      interval.low, interval.high));
    }
    return rates;
}

measured_change change_from_json(const json_t *named, const json_t *rates) {
    measured_change change = {.kind = CHANGE_REGRESSED};
    while (change.kind > CHANGE_NONE &&
           !g_str_equal(field_text(named, "change"), change_name(change.kind))) {
        change.kind--;
    }
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        const json_t *rate = json_object_get(rates, side_names[side]);
        uint64_t checks = (uint64_t)MAX(field_integer(rate, "checks"), 0);
        change.counts[side] =
            (hit_count){MIN((uint64_t)field_integer(rate, "hits"), checks), checks};
    }
    return change;
}
