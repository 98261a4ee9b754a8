#include "resin.h"

#include "color.h"

/* Luminances. A yellow made deep enough for pale ink would be brown, so it takes dark ink. */
#define DARK_INK_FROM 0.42f
#define DEEP_LUMINANCE 0.15f

/* Light that has passed through resin is purer than the dye: this much of the grey is taken out. */
#define PURITY 0.55f

Resin resin_for(HexColor player_color) {
    Vec3 color = color_from_hex(player_color);
    if (color_luminance(color) >= DARK_INK_FROM)
        return (Resin){color, true};
    float grey = float_min(color.x, float_min(color.y, color.z));
    color = vec3_add_scaled(color, COLOR_WHITE, -grey * PURITY);
    float luminance = color_luminance(color);
    return (Resin){luminance > DEEP_LUMINANCE ? vec3_scale(color, DEEP_LUMINANCE / luminance)
                                              : color};
}
