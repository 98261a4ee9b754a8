/* What is written on each face of a die, given what the die stands for. */
#pragma once

#include "stand_in.h"

/* Room for "1000000". */
#define DIE_LABEL_SIZE 12

typedef struct {
    /* Digits; or on a Fate die "+", "-" or nothing; or nothing on a face that is thrown again. */
    char text[DIE_LABEL_SIZE];
    bool underlined; /* upside down, it would read as another number */
} DieLabel;

/* Dice are of one style if they are the same solid with the same labels: a Fate die, a d1 to a d20,
 * and a digit in each place. */
#define DIE_STYLE_COUNT (1 + DIE_MAX_FACES + STAND_IN_MAX_BODIES)

/* `sides` and `place` are as in DrawnDie. If they do not fit the kind, the die keeps its own
 * numbers. */
int die_style(DieKind kind, int32_t sides, int32_t place);

DieKind die_style_kind(int style);

/* `face` counts from 1. */
DieLabel die_style_label(int style, int face);

static inline DieLabel die_label(DieKind kind, int32_t sides, int32_t place, int face) {
    return die_style_label(die_style(kind, sides, place), face);
}
