#include "lateness.h"

#include <math.h>

#include "frame.h"

/* One tick to have the frame that is being approached, and one to spare. */
#define MARGIN 2

/* More is kept in hand until a link has shown its jitter. */
#define CAUTION 4
#define CAUTION_SAMPLES 40

/* A frame later than this was held up by a stall, which no delay worth having would hide. */
#define MAX_JITTER 15

/* After this long a silence the clocks may have drifted apart, or the route changed. */
#define LONG_SILENCE (5 * TICKS_PER_SECOND)

typedef struct {
    double least, most;
} Range;

static size_t sample_count(const Lateness *lateness) {
    return lateness->added < LATENESS_SAMPLES ? lateness->added : LATENESS_SAMPLES;
}

static Range sample_range(const Lateness *lateness) {
    Range range = {lateness->samples[0], lateness->samples[0]};
    for (size_t i = 1; i < sample_count(lateness); i++)
        range = (Range){fmin(range.least, lateness->samples[i]),
                        fmax(range.most, lateness->samples[i])};
    return range;
}

void lateness_add(Lateness *lateness, double tick, double arrival) {
    double sample = arrival - tick;
    if (arrival - lateness->last_arrival > LONG_SILENCE) {
        /* Move what is known of the jitter just far enough to take this sample in. */
        Range range = sample_range(lateness);
        double shift = sample - fmin(fmax(sample, range.least), range.most);
        for (size_t i = 0; i < sample_count(lateness); i++)
            lateness->samples[i] += shift;
    }
    lateness->samples[lateness->added++ % LATENESS_SAMPLES] = sample;
    lateness->last_arrival = arrival;
}

double lateness_allowance(const Lateness *lateness) {
    Range range = sample_range(lateness);
    double unproven = fmax(0, 1 - (double)lateness->added / CAUTION_SAMPLES);
    return fmin(range.most, range.least + MAX_JITTER) + MARGIN + CAUTION * unproven;
}
