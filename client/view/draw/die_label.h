/* What is written on each face of a die, given what the die stands for. */
#pragma once

#include "die.h"

/* Room for "1000000". */
#define DIE_LABEL_SIZE 12

typedef struct {
    /* Digits; or on a Fate die "+", "-" or nothing; or nothing on a face that is thrown again. */
    char text[DIE_LABEL_SIZE];
    bool underlined; /* upside down, it would read as another face of this die */
} DieLabel;

/* `sides` and `place` are as in DrawnDie, and `face` counts from 1. If `sides` and `place` do not
 * fit the kind, the die keeps its own numbers. */
DieLabel die_label(DieKind kind, int32_t sides, int32_t place, int face);
