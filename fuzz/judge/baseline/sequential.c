#include "fuzz/judge/baseline/sequential.h"

#include <math.h>

// A rate that is less than this many times the other's is the same: any change moves a race a
// little.
static const double much_more = 3;

// Of what the bet has, so that a pair that goes the other way does not end it.
static const double stake = 0.8;

static const double evidence_for_same = 1.0 / 200;

static double rate_of(hit_count count) {
    return count.hits == 0 ? 0 : (double)count.hits / (double)count.checks;
}

void sequential_add(sequential_test *self, const hit_count pair[SIDE_COUNT]) {
    for (unsigned side = 0; side < SIDE_COUNT; side++) {
        hit_count own = pair[side];
        hit_count other = pair[!side];
        self->sums[side].hits += own.hits;
        self->sums[side].checks += own.checks;
        if (own.hits + other.hits > 0) {
            self->only[side] += other.hits == 0 ? log(2) : -INFINITY;
            self->more_often[side] +=
                log1p(rate_of(own) > much_more * rate_of(other) ? stake : -stake);
        }
    }
}

double sequential_evidence(const sequential_test *self, build_side against) {
    return (exp(self->only[against]) + exp(self->more_often[against])) / 2;
}

change_kind sequential_decide(const sequential_test *self, double risk) {
    double against_new = sequential_evidence(self, SIDE_NEW);
    double against_baseline = sequential_evidence(self, SIDE_BASELINE);
    return against_new * risk >= 1                                   ? CHANGE_REGRESSED
           : against_baseline * risk >= 1                            ? CHANGE_IMPROVED
           : fmax(against_new, against_baseline) < evidence_for_same ? CHANGE_SAME
                                                                     : CHANGE_UNDECIDED;
}

double sequential_share(double total, unsigned number) {
    return total / number / (number + 1.0);
}
