// How often a plan shows what it expects.
#pragma once

#include "fuzz/diagnose/replay/reproduce.h"

#include <jansson.h>

// A run is one attempt, which begins in a fresh JVM.
typedef struct {
    uint64_t runs;
    uint64_t hits;
    int64_t elapsed;
    plan_course course;
} measurement;

// Adds one run, unless an interruption cut it short and it therefore says nothing.
bool measure_once(runner *in, const plan *wanted, attempt_options options, measurement *total,
                  attempt *last, GError **error);

// The mean time to a hit. With no hit, it is what one more moment would have given.
int64_t measurement_time_per_hit(const measurement *self);

// How many runs in a row must miss before a hit rate of `rate` is excluded with this risk.
uint64_t runs_to_exclude(double rate, double risk);

// "19 of 20 runs, 95% (95% interval 76.4% to 99.1%)". Free it.
char *measurement_text(const measurement *self);

// {runs, hits, rate, interval: [low, high], trials, checks, elapsed_s}
json_t *measurement_describe(const measurement *self);
