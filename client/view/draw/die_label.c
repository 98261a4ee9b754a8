#include "die_label.h"

#include <stdio.h>
#include <string.h>

#define DIGIT_BASE 10

/* Between these two, a style is its number of sides. */
#define STYLE_FATE 0
#define STYLE_UNITS (DIE_MAX_FACES + 1)

int die_style(DieKind kind, int32_t sides, int32_t place) {
    int32_t power = 1;
    for (int style = STYLE_UNITS; style < DIE_STYLE_COUNT; style++, power *= DIGIT_BASE)
        if (kind == DIE_D10 && place == power)
            return style;
    bool single = sides == SIDES_FATE || (sides >= 1 && sides <= DIE_MAX_FACES);
    if (!single || stand_in_for(sides).kind != kind)
        return die_kind_faces(kind);
    return sides == SIDES_FATE ? STYLE_FATE : sides;
}

static StandIn single_stand_in(int style) {
    return stand_in_for(style == STYLE_FATE ? SIDES_FATE : style);
}

DieKind die_style_kind(int style) {
    return style >= STYLE_UNITS ? DIE_D10 : single_stand_in(style).kind;
}

DieLabel die_style_label(int style, int face) {
    DieLabel label = {0};
    int32_t value;
    if (style >= STYLE_UNITS) {
        /* As on percentile dice, the tens read 00, 10, 20 and so on. */
        memset(label.text, '0', (size_t)(style - STYLE_UNITS) + 1);
        label.text[0] = (char)('0' + face % DIGIT_BASE);
    } else if (stand_in_value(single_stand_in(style), &(uint8_t){(uint8_t)face}, &value)) {
        if (style != STYLE_FATE)
            snprintf(label.text, sizeof label.text, "%d", value);
        else if (value != 0)
            label.text[0] = value > 0 ? '+' : '-';
    }
    label.underlined = !strcmp(label.text, "6") || !strcmp(label.text, "9");
    return label;
}
