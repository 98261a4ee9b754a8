#include "bake.h"

/* How fast a shadow's edge blurs with the height of what casts it: the lamp's angular radius. */
#define PENUMBRA 0.30f
#define SHADOW_SLICES 3

/* From a point to the box's outline, seen from above: negative inside. */
static float plan_distance(Occluder box, Vec3 point) {
    float x = float_max(box.low.x - point.x, point.x - box.high.x);
    float z = float_max(box.low.z - point.z, point.z - box.high.z);
    return x > 0 && z > 0 ? sqrtf(x * x + z * z) : float_max(x, z);
}

/* An endless wall of height h, at a distance d, hides (1 - d / sqrt(d² + h²)) / 2 of the sky. */
static float sky_hidden(Occluder box, Vec3 point) {
    float height = box.high.y - point.y;
    float distance = plan_distance(box, point);
    return (1 - distance / sqrtf(distance * distance + height * height)) / 2;
}

static float lamp_hidden(Occluder box, Vec3 point) {
    float hidden = 0;
    float bottom = float_max(box.low.y, point.y);
    for (int slice = 1; slice <= SHADOW_SLICES; slice++) {
        float rise = bottom + (box.high.y - bottom) * slice / SHADOW_SLICES - point.y;
        Vec3 passing = vec3_add_scaled(point, LAMP_DIRECTION, rise / LAMP_DIRECTION.y);
        float t = float_clamp(0.5f - plan_distance(box, passing) / (2 * PENUMBRA * rise), 0, 1);
        hidden = float_max(hidden, t * t * (3 - 2 * t));
    }
    return hidden;
}

void bake_shade(Mesh *mesh, size_t first, const Occluder *occluders, size_t count) {
    for (size_t i = first; i < mesh->vertex_count; i++) {
        MeshVertex *vertex = &mesh->vertices[i];
        for (const Occluder *box = occluders; box < occluders + count; box++) {
            if (box->high.y <= vertex->position.y)
                continue;
            float open = 1 - sky_hidden(*box, vertex->position);
            vertex->ambient *= open;
            /* Some of the lamp's light is scattered too, and is lost in corners. */
            vertex->direct *= open * (1 - lamp_hidden(*box, vertex->position));
        }
    }
}
