/* The cloth that the banner benchmark hangs: a square, level at first, pinned at two corners. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#define BANNER_SIDE 0.3f
#define BANNER_PARTICLES                                                                           \
    64 /* along a side; particle z * 64 + x starts at (x, 0, z) times the cell */
#define BANNER_CELL (BANNER_SIDE / (BANNER_PARTICLES - 1))

typedef struct {
    const char *name;
    void *(*open)(int setting);
    void (*tick)(void *banner); /* 1/60 s */
    void (*place)(void *banner, int particle, float position[3]);
    void (*close)(void *banner);
} BannerEngine;

/* The setting is the number of substeps in a tick. */
extern const BannerEngine banner_jolt;

#ifdef __cplusplus
}
#endif
