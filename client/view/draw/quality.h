/* The levels of quality, and choosing one from how long frames take. */
#pragma once

#include <stdbool.h>

typedef enum { QUALITY_LOW, QUALITY_MEDIUM, QUALITY_HIGH, QUALITY_COUNT } Quality;

typedef struct {
    const char *name;
    int samples;       /* for each pixel */
    int shadow_pixels; /* along the shadow map's side; with 0, dice have round shadows instead */
    int shadow_taps;
    int fine_die_pixels; /* the radius from which a die gets its finer mesh */
    bool fine_filtering;
    bool sketchy; /* furniture is lit at its vertices alone, with no grain or gloss */
} QualitySettings;

QualitySettings quality_settings(Quality quality);

/* Begin with `quality` set, and no frames counted. */
typedef struct {
    Quality quality;
    int slow_frames, quick_frames;
    int falls; /* each one doubles the wait before the next rise */
} QualityGovernor;

void quality_govern(QualityGovernor *governor, double frame_seconds);
