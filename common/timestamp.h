/* The time of day, as milliseconds since 1970 and as RFC 3339 text. */
#pragma once

#include <stdint.h>

typedef struct {
    char text[sizeof "2000-01-01T00:00:00.000Z"];
} Timestamp;

int64_t timestamp_now(void);
Timestamp timestamp_of(int64_t milliseconds);
