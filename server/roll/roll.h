/* A finished roll, wherever its dice were thrown. */
#pragma once

#include "stand_in.h"
#include "tally.h"

/* A solid as it lay when it was read, in the coordinates of its tray or of the table. */
typedef struct {
    uint32_t id;
    DieKind kind;
    int face;
    Pose pose;
    float tilt; /* degrees */
} ReadBody;

typedef struct {
    const Notation *notation;
    const TallyResult *tally;
    /* The die with serial s was shown by bodies[first_body[s]] up to bodies[first_body[s + 1]]. */
    const ReadBody *bodies;
    const size_t *first_body;
    float seconds;
    int cocked; /* how many bodies were thrown again for not lying flat */
} Roll;
