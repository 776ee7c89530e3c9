#include "fuzz/base/rate.h"

#include <math.h>

rate_interval rate_interval_of(uint64_t hits, uint64_t runs) {
    if (runs == 0) {
        return (rate_interval){0, 1};
    }
    const double z = 1.959964;
    double n = (double)runs;
    double rate = (double)hits / n;
    double centre = rate + z * z / (2 * n);
    double spread = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n));
    double scale = 1 + z * z / n;
    return (rate_interval){hits == 0 ? 0 : (centre - spread) / scale,
                           hits == runs ? 1 : (centre + spread) / scale};
}
