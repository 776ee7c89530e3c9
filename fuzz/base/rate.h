// What a count of hits among runs says about the true rate.
#pragma once

#include <stdint.h>

typedef struct {
    double low;
    double high;
} rate_interval;

// The 95% Wilson interval.
rate_interval rate_interval_of(uint64_t hits, uint64_t runs);
