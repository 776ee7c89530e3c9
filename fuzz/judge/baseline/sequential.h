// Decides, from replays in pairs, whether one build shows a finding much more often than the other.
//
// The builds of a pair run in random order, so if they are alike, each is as likely to come out
// ahead. The evidence against a build is what a bet on that build has won, at fair odds. Between
// builds that are alike it ever reaches 1/risk with a chance of at most `risk`, however long the
// test goes on and however the machine's load changes.
#pragma once

#include "fuzz/report/findings/change.h"

#include <stdint.h>

// Begins as zeros. Each bet is held as a logarithm.
typedef struct {
    double only[SIDE_COUNT];       // that no other build shows the finding
    double more_often[SIDE_COUNT]; // that this one shows it over three times as often
    hit_count sums[SIDE_COUNT];
} sequential_test;

void sequential_add(sequential_test *self, const hit_count pair[SIDE_COUNT]);

// 1 at first.
double sequential_evidence(const sequential_test *self, build_side against);

change_kind sequential_decide(const sequential_test *self, double risk);

// The risk that the test with this number, from 1, may take, so that all together take `total`.
double sequential_share(double total, unsigned number);
