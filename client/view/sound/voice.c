#include "voice.h"

#include "vec.h"

/* Speeds in metres a second: the least that is heard, and a hard throw's first landing. */
#define SOFTEST 0.02f
#define HARDEST 2.0f

/* After this many time constants a mode is 80 dB down. */
#define LIFETIMES 9.2f

#define PITCH_SPREAD 0.14f /* of a whole sound, either way */
#define MODE_SPREAD 0.05f  /* of each mode's pitch */
#define GAIN_SPREAD 0.4f

typedef struct {
    float hertz, amplitude;
    float seconds; /* to fall to 1/e */
    float delay;   /* seconds */
} Partial;

typedef struct {
    Partial partials[VOICE_MODES];
    Partial noise; /* `hertz` is where it is cut off */
} Timbre;

/* clang-format off */
static const Timbre timbres[STRUCK_COUNT] = {
    /* A board under cloth: low, and damped at once. */
    [STRUCK_FELT] = {{{150, .16f, .018f}, {245, .16f, .014f}, {410, .13f, .010f},
                      {690, .09f, .007f}, {1150, .06f, .004f}, {2100, .03f, .002f}},
                     {1100, .30f, .005f}},
    /* A short plank, whose modes are far from harmonic. */
    [STRUCK_WOOD] = {{{430, .13f, .020f}, {790, .17f, .016f}, {1240, .15f, .011f},
                      {1930, .11f, .008f}, {2870, .07f, .005f}, {4300, .04f, .003f}},
                     {4000, .22f, .002f}},
    /* Small and hard: high, and very short. */
    [STRUCK_DIE] = {{{2350, .10f, .0050f}, {3300, .15f, .0048f}, {4650, .14f, .0038f},
                     {6100, .10f, .0028f}, {8200, .07f, .0020f}, {10900, .04f, .0014f}},
                    {9000, .22f, .0009f}},
    /* A cut: mostly the hiss of the edge, and then thin steel ringing. */
    [STRUCK_BLADE] = {{{210, .08f, .020f, .02f}, {3150, .020f, .070f, .02f},
                       {4420, .022f, .060f, .02f}, {5870, .018f, .050f, .02f},
                       {7630, .012f, .040f, .02f}, {9900, .008f, .030f, .02f}},
                      {6500, .24f, .045f}},
};

/* E6, B6 and E7 in turn, each with the second mode of a free bar, at 2.756 times its pitch. */
static const Partial chimes[TUNE_COUNT][VOICE_MODES] = {
    [TUNE_HIGHEST] = {
        {1318.5f, .11f, .16f, 0},     {3633.8f, .020f, .05f, 0},
        {1975.5f, .10f, .18f, .07f},  {5444.5f, .016f, .04f, .07f},
        {2637.0f, .08f, .20f, .14f},  {7267.6f, .010f, .03f, .14f},
    },
    /* Two low notes, a rising fourth, so that it is not taken for the other. */
    [TUNE_YOUR_TURN] = {
        {587.3f, .16f, .14f, 0},    {1174.7f, .04f, .08f, 0},    {2349.3f, .010f, .03f, 0},
        {784.0f, .16f, .24f, .16f}, {1568.0f, .04f, .10f, .16f}, {3136.0f, .010f, .03f, .16f},
    },
};
/* clang-format on */

/* From -1 to 1, by Marsaglia's xorshift. */
static float next_random(uint32_t *seed) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return (float)(int32_t)*seed / -(float)INT32_MIN;
}

static float decay_per_sample(float seconds) {
    return expf(-1 / (seconds * SAMPLE_RATE));
}

static void set_mode(Voice *voice, int index, Partial partial) {
    float turn = 2 * (float)M_PI * partial.hertz / SAMPLE_RATE;
    float decay = decay_per_sample(partial.seconds);
    int wait = (int)(partial.delay * SAMPLE_RATE);
    voice->modes[index] =
        (Mode){partial.amplitude, 0, decay * cosf(turn), decay * sinf(turn), wait};
    int samples = wait + (int)(LIFETIMES * partial.seconds * SAMPLE_RATE);
    if (samples > voice->samples_left)
        voice->samples_left = samples;
}

static void set_pan(Voice *voice, float pan) {
    float angle = (float_clamp(pan, -1, 1) + 1) * (float)M_PI / 4;
    voice->left = cosf(angle);
    voice->right = sinf(angle);
}

Voice voice_impact(Struck struck, float speed, float pan, uint32_t seed) {
    Voice voice = {.seed = seed * 0x9E3779B1u | 1};
    if (!(speed >= SOFTEST))
        return voice;
    const Timbre *timbre = &timbres[struck];
    /* Less than in proportion, so that a die's last small taps are still heard. */
    float force = powf(float_min(speed / HARDEST, 1), 0.75f);
    float pitch = 1 + PITCH_SPREAD * next_random(&voice.seed);
    for (int i = 0; i < VOICE_MODES; i++) {
        Partial partial = timbre->partials[i];
        /* A softer blow lasts longer, and so stirs the high modes less. */
        float brightness = powf(force, 0.5f * i / VOICE_MODES);
        partial.hertz *= pitch * (1 + MODE_SPREAD * next_random(&voice.seed));
        partial.amplitude *= force * brightness * (1 + GAIN_SPREAD * next_random(&voice.seed));
        set_mode(&voice, i, partial);
    }
    voice.noise = timbre->noise.amplitude * force;
    voice.noise_decay = decay_per_sample(timbre->noise.seconds);
    voice.noise_tone = 1 - expf(-2 * (float)M_PI * timbre->noise.hertz / SAMPLE_RATE);
    set_pan(&voice, pan);
    return voice;
}

Voice voice_chime(Tune tune) {
    Voice voice = {0};
    for (int i = 0; i < VOICE_MODES; i++)
        set_mode(&voice, i, chimes[tune][i]);
    set_pan(&voice, 0);
    return voice;
}

float voice_level(const Voice *voice) {
    if (!voice->samples_left)
        return 0;
    float level = voice->noise;
    for (int i = 0; i < VOICE_MODES; i++)
        level += hypotf(voice->modes[i].x, voice->modes[i].y);
    return level;
}

static float next_sample(Voice *voice) {
    voice->noise_held += voice->noise_tone * (next_random(&voice->seed) - voice->noise_held);
    float sample = voice->noise * voice->noise_held;
    voice->noise *= voice->noise_decay;
    for (Mode *mode = voice->modes; mode < voice->modes + VOICE_MODES; mode++) {
        if (mode->wait > 0) {
            mode->wait--;
            continue;
        }
        float x = mode->x * mode->factor_x - mode->y * mode->factor_y;
        mode->y = mode->x * mode->factor_y + mode->y * mode->factor_x;
        mode->x = x;
        sample += mode->y;
    }
    return sample;
}

/* A part that has died away is zeroed before it reaches the denormals, which are slow. */
static void drop_faint_parts(Voice *voice) {
    const float faint = 1e-9f;
    if (voice->noise < faint)
        voice->noise = 0;
    for (Mode *mode = voice->modes; mode < voice->modes + VOICE_MODES; mode++)
        if (fabsf(mode->x) + fabsf(mode->y) < faint)
            mode->x = mode->y = 0;
}

void voice_render(Voice *voice, float *stereo, size_t frames) {
    for (size_t i = 0; i < frames && voice->samples_left > 0; i++, voice->samples_left--) {
        float sample = next_sample(voice);
        stereo[2 * i] += sample * voice->left;
        stereo[2 * i + 1] += sample * voice->right;
    }
    drop_faint_parts(voice);
}
