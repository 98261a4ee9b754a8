/* Synthesises one sound, a die striking something or the chime, as a few decaying sine waves (the
 * modes in which the thing rings) and a burst of noise (the contact). */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SAMPLE_RATE 48000
#define VOICE_MODES 6

typedef enum { STRUCK_FELT, STRUCK_WOOD, STRUCK_DIE, STRUCK_BLADE, STRUCK_COUNT } Struck;
typedef enum { TUNE_HIGHEST, TUNE_YOUR_TURN, TUNE_COUNT } Tune;

/* A point that turns and shrinks by the same complex factor each sample; `y` is heard. */
typedef struct {
    float x, y, factor_x, factor_y;
    int wait; /* samples before it begins */
} Mode;

typedef struct {
    Mode modes[VOICE_MODES];
    float noise, noise_decay, noise_tone, noise_held;
    uint32_t seed;
    float left, right;
    int samples_left; /* 0 when it is over */
} Voice;

/* `speed` is in metres a second, and `pan` runs from -1 (left) to 1 (right). Each seed gives a
 * slightly different sound. A touch too soft to hear is over at once. */
Voice voice_impact(Struck struck, float speed, float pan, uint32_t seed);
Voice voice_chime(Tune tune);

/* The sum of what is left of its parts' amplitudes. */
float voice_level(const Voice *voice);

/* Adds its next samples to pairs of left and right. */
void voice_render(Voice *voice, float *stereo, size_t frames);
