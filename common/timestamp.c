#include "timestamp.h"

#include <stdio.h>
#include <time.h>

#define PER_SECOND 1000
#define NANOSECONDS_EACH 1000000

int64_t timestamp_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * PER_SECOND + now.tv_nsec / NANOSECONDS_EACH;
}

Timestamp timestamp_of(int64_t milliseconds) {
    time_t seconds = milliseconds / PER_SECOND;
    struct tm parts;
    gmtime_r(&seconds, &parts);
    Timestamp stamp;
    size_t length = strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(stamp.text + length, sizeof stamp.text - length, ".%03uZ",
             (unsigned)((uint64_t)milliseconds % PER_SECOND));
    return stamp;
}
