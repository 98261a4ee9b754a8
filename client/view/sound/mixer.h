/* Adds voices together, and keeps the sum bearable however many dice land. It has no device. */
#pragma once

#include <stdbool.h>

#include "voice.h"

#define MIXER_VOICES 24

/* A zeroed Mixer is silent. */
typedef struct {
    Voice impacts[MIXER_VOICES];
    int waits[MIXER_VOICES]; /* samples before each begins */
    Voice chimes[2];         /* one may ring on under the next */
    int next_chime;
    int chime_hold; /* samples before another chime is taken */
    int next_wait;  /* for the next impact before a render */
    uint32_t seed;
} Mixer;

/* With every voice busy, it takes the place of the quietest if it is louder. */
void mixer_impact(Mixer *mixer, Struck struck, float speed, float pan);

/* Several at one moment sound as one. */
void mixer_chime(Mixer *mixer, Tune tune);

bool mixer_is_silent(const Mixer *mixer);

/* Writes pairs of left and right, each within ±`gain`, and exactly 0 when nothing sounds. */
void mixer_render(Mixer *mixer, float gain, float *stereo, size_t frames);
