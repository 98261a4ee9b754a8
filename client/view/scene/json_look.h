/* Reads points, rotations and colours as something that can be drawn, whatever the server sent. */
#pragma once

#include <stdlib.h>

#include "api_limits.h"
#include "json_get.h"
#include "quat.h"

static inline float json_coordinate(const cJSON *array, int index) {
    const cJSON *item = cJSON_GetArrayItem(array, index);
    double value = cJSON_IsNumber(item) ? item->valuedouble : 0;
    return (float)fmax(-LIMIT_COORDINATE_METRES, fmin(value, LIMIT_COORDINATE_METRES));
}

static inline Vec3 json_point(const cJSON *object, const char *key) {
    const cJSON *v = json_get(object, key);
    return (Vec3){json_coordinate(v, 0), json_coordinate(v, 1), json_coordinate(v, 2)};
}

static inline Quat json_rotation(const cJSON *object) {
    const cJSON *q = json_get(object, "rotation");
    return quat_normalize((Quat){json_coordinate(q, 0), json_coordinate(q, 1),
                                 json_coordinate(q, 2), json_coordinate(q, 3)});
}

/* As 0xRRGGBB. */
static inline uint32_t json_color(const cJSON *object) {
    const char *color = json_get_text(object, "color", "");
    return strtoul(color + (*color == '#'), NULL, 16) & 0xFFFFFF;
}
