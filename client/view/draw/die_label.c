#include "die_label.h"

#include <stdio.h>
#include <string.h>

#include "stand_in.h"

#define DIGIT_BASE 10
#define HIGHEST_PLACE (SIDES_MAX / DIGIT_BASE)

/* As on percentile dice, the tens die reads 00, 10, 20 and so on. */
static void write_digit(DieLabel *label, int32_t place, int face) {
    size_t length = 0;
    label->text[length++] = (char)('0' + face % DIGIT_BASE);
    for (; place >= DIGIT_BASE; place /= DIGIT_BASE)
        label->text[length++] = '0';
}

static bool stands_in_alone(DieKind kind, int32_t sides) {
    bool single = sides == SIDES_FATE || (sides >= 1 && sides <= DIE_MAX_FACES);
    return single && stand_in_for(sides).kind == kind;
}

DieLabel die_label(DieKind kind, int32_t sides, int32_t place, int face) {
    DieLabel label = {0};
    int32_t highest = die_kind_faces(kind);
    int32_t value = face;
    if (kind == DIE_D10 && place >= 1 && place <= HIGHEST_PLACE) {
        write_digit(&label, place, face);
    } else if (!stands_in_alone(kind, sides)) {
        snprintf(label.text, sizeof label.text, "%d", value);
    } else if (stand_in_value(stand_in_for(sides), &(uint8_t){(uint8_t)face}, &value)) {
        highest = sides;
        if (sides != SIDES_FATE)
            snprintf(label.text, sizeof label.text, "%d", value);
        else if (value != 0)
            label.text[0] = value > 0 ? '+' : '-';
    }
    label.underlined = highest >= 9 && (!strcmp(label.text, "6") || !strcmp(label.text, "9"));
    return label;
}
