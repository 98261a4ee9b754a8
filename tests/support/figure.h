/* A benchmark's figure beside the bound that it is held to, as a row of the table that
 * tools/bench.sh gathers. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef enum { AT_LEAST, AT_MOST } FigureBound;

static inline void figure_print(const char *work, double value, FigureBound bound, double limit,
                                const char *unit) {
    bool met = bound == AT_LEAST ? value >= limit : value <= limit;
    printf("| %s | %.3g%s | %s %.3g%s | %s |\n", work, value, unit,
           bound == AT_LEAST ? "at least" : "at most", limit, unit, met ? "yes" : "NO");
}
