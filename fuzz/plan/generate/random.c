#include "fuzz/plan/generate/random.h"

unsigned random_weighted(uint64_t *random, const uint32_t *weights, unsigned count) {
    uint32_t total = 0;
    for (unsigned i = 0; i < count; i++) {
        total += weights[i];
    }
    unsigned index = 0;
    for (uint32_t rest = random_below(random, total); index < count && rest >= weights[index];
         index++) {
        rest -= weights[index];
    }
    return index;
}

unsigned random_member(uint64_t *random, wide_set set) {
    for (uint32_t skipped = random_below(random, set_size(set)); skipped > 0; skipped--) {
        set &= set - 1;
    }
    return first_member(set);
}

wide_set random_subset(uint64_t *random, wide_set set, unsigned eighths) {
    wide_set subset = 0;
    for (; set != 0; set &= set - 1) {
        subset |= random_below(random, 8) < eighths ? set & -set : 0;
    }
    return subset;
}

uint32_t random_scale(uint64_t *random, uint32_t least, uint32_t most) {
    static const uint32_t digits[] = {1, 2, 5};
    uint32_t chosen = least;
    uint32_t seen = 0;
    for (uint64_t power = 1; power <= most; power *= 10) {
        for (size_t i = 0; i < sizeof digits / sizeof *digits; i++) {
            uint64_t value = digits[i] * power;
            if (value >= least && value <= most && random_one_in(random, ++seen)) {
                chosen = (uint32_t)value;
            }
        }
    }
    return chosen;
}

bool random_odds(uint64_t *random, uint32_t odds) {
    return odds != 0 && random_one_in(random, odds);
}

int64_t random_fair_time(uint64_t *random, int64_t shortest, unsigned doublings) {
    unsigned doubled = 0;
    while (random_one_in(random, 2)) {
        doubled = (doubled + 1) % (doublings + 1);
    }
    return shortest << doubled;
}
