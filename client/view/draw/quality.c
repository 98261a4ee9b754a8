#include "quality.h"

#define SLOW_SECONDS (1.0 / 32)

/* A level costs several times the one below, so only frames this quick leave room for it. */
#define QUICK_SECONDS (SLOW_SECONDS / 4)

/* Waiting for a 60 Hz display hides how quick a frame was: one that kept up counts for less. */
#define KEPT_UP_SECONDS (1.0 / 57)
#define QUICK_WEIGHT 8

/* One hitch, such as a shader compiling, changes nothing. */
#define FRAMES_TO_FALL 6
#define FRAMES_TO_RISE 960
#define MAX_FALLS 10

QualitySettings quality_settings(Quality quality) {
    static const QualitySettings levels[QUALITY_COUNT] = {
        [QUALITY_LOW] = {"low", 1, 0, 0, 50, .sketchy = true},
        [QUALITY_MEDIUM] = {"medium", 4, 1024, 1, 25},
        [QUALITY_HIGH] = {"high", 4, 2048, 16, 14, .fine_filtering = true},
    };
    return levels[quality];
}

void quality_govern(QualityGovernor *governor, double frame_seconds) {
    if (frame_seconds > SLOW_SECONDS) {
        governor->slow_frames++;
        governor->quick_frames = 0;
    } else if (governor->slow_frames > 0) {
        governor->slow_frames--;
    }
    if (frame_seconds < KEPT_UP_SECONDS && governor->quality < QUALITY_HIGH)
        governor->quick_frames += frame_seconds < QUICK_SECONDS ? QUICK_WEIGHT : 1;

    int falls = governor->falls;
    if (governor->slow_frames >= FRAMES_TO_FALL) {
        Quality lower = governor->quality == QUALITY_LOW ? QUALITY_LOW : governor->quality - 1;
        *governor = (QualityGovernor){
            lower, .falls = falls + (lower != governor->quality && falls < MAX_FALLS)};
    } else if (governor->quick_frames >= FRAMES_TO_RISE << falls) {
        *governor = (QualityGovernor){governor->quality + 1, .falls = falls};
    }
}
