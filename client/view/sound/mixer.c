#include "mixer.h"

#include <math.h>
#include <string.h>

#include "alloc.h"

/* Impacts arrive a tick at a time. Spread over one, they rattle instead of buzzing at 60 Hz. */
#define SPREAD_SAMPLES (SAMPLE_RATE / 60)
#define SPREAD_STEP 494 /* the golden section of that, which never bunches */

#define CHIME_HOLD_SAMPLES (SAMPLE_RATE / 4)

/* With this many others sounding, an impact has half its power. */
#define CROWD 6.0f

void mixer_impact(Mixer *mixer, Struck struck, float speed, float pan) {
    Voice voice = voice_impact(struck, speed, pan, ++mixer->seed);
    int quietest = 0, sounding = 0;
    float least = INFINITY;
    for (int i = 0; i < MIXER_VOICES; i++) {
        float level = voice_level(&mixer->impacts[i]);
        sounding += level > 0;
        if (level < least) {
            least = level;
            quietest = i;
        }
    }
    if (voice_level(&voice) <= least)
        return;
    float share = 1 / sqrtf(1 + sounding / CROWD);
    voice.left *= share;
    voice.right *= share;
    mixer->impacts[quietest] = voice;
    mixer->waits[quietest] = mixer->next_wait;
    mixer->next_wait = (mixer->next_wait + SPREAD_STEP) % SPREAD_SAMPLES;
}

void mixer_chime(Mixer *mixer, Tune tune) {
    if (mixer->chime_hold > 0 && tune == TUNE_HIGHEST)
        return;
    mixer->chimes[mixer->next_chime] = voice_chime(tune);
    mixer->next_chime = (mixer->next_chime + 1) % (int)COUNT_OF(mixer->chimes);
    mixer->chime_hold = CHIME_HOLD_SAMPLES;
}

bool mixer_is_silent(const Mixer *mixer) {
    for (int i = 0; i < MIXER_VOICES; i++)
        if (mixer->impacts[i].samples_left)
            return false;
    return !mixer->chimes[0].samples_left && !mixer->chimes[1].samples_left;
}

static size_t count_down(int *samples, size_t frames) {
    size_t passed = (size_t)*samples < frames ? (size_t)*samples : frames;
    *samples -= (int)passed;
    return passed;
}

void mixer_render(Mixer *mixer, float gain, float *stereo, size_t frames) {
    memset(stereo, 0, 2 * frames * sizeof *stereo);
    mixer->next_wait = 0;
    count_down(&mixer->chime_hold, frames);
    if (mixer_is_silent(mixer))
        return;
    for (int i = 0; i < MIXER_VOICES; i++) {
        size_t waited = count_down(&mixer->waits[i], frames);
        voice_render(&mixer->impacts[i], stereo + 2 * waited, frames - waited);
    }
    for (size_t i = 0; i < COUNT_OF(mixer->chimes); i++)
        voice_render(&mixer->chimes[i], stereo, frames);
    /* Leaves quiet sounds alone, and rounds loud ones off instead of clipping them. */
    for (size_t i = 0; i < 2 * frames; i++)
        stereo[i] *= gain / sqrtf(1 + stereo[i] * stereo[i]);
}
