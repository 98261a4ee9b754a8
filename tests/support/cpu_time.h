/* The processor time that this thread has used, which other programs disturb less than the clock.
 */
#pragma once

#include <time.h>

static inline double cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
