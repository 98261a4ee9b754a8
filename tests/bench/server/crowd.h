/* Many rooms, each with a gm who rolls and four watchers who take binary frames. */
#pragma once

#include "child.h"

#define CROWD_ROOMS 1000

typedef struct {
    long rolls, frames;
    double median, percentile_99, worst; /* of how late frames were read, ms */
    double cores;                        /* that the server used */
} CrowdReport;

CrowdReport crowd_run(Host host);
