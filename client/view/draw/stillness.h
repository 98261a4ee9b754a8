/* Counts the frames for which a picture has stayed the same. */
#pragma once

#include "buffer.h"
#include "picture.h"

/* A zeroed Stillness has seen nothing. */
typedef struct {
    Buffer last, next;
    int repeats;
} Stillness;

/* How many pictures in a row before this one were the same as it. */
int stillness_observe(Stillness *stillness, const Picture *picture);

void stillness_finish(Stillness *stillness);
