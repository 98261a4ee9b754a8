#include "carry.h"

#define RISE_PER_NOTCH 0.025f /* m */
#define REACH_PER_NOTCH 1.07f
#define LEAST_REACH 0.15f
#define MOST_REACH 3.5f

/* Far enough past the rim to drop something off the table. */
static Vec3 within_bounds(Vec3 point) {
    return vec3_min(vec3_max(point, (Vec3){-1.5f, 0, -1.2f}), (Vec3){1.5f, 1, 1.2f});
}

Carry carry_begin(const Camera *camera, Vec2 pointer, Vec3 point, float lift) {
    Carry carry = {point, pointer, point.y, .reach = vec3_distance(camera->look.eye, point)};
    Vec3 aim;
    if (camera_meets_level(camera, pointer, carry.level, &aim))
        carry.offset = vec3_sub(point, aim);
    carry.point.y += lift;
    return carry;
}

void carry_slide(Carry *carry, const Camera *camera, Vec2 pointer, bool upright, float notches) {
    Vec3 point = carry->point, aim;
    Vec2 place;
    float points_per_metre;
    point.y += notches * RISE_PER_NOTCH;
    if (upright && camera_project(camera, point, &place, &points_per_metre))
        point.y += (carry->pointer.y - pointer.y) / points_per_metre;
    if (camera_meets_level(camera, pointer, carry->level, &aim)) {
        if (upright)
            carry->offset = vec3_sub(point, aim);
        point.x = aim.x + carry->offset.x;
        point.z = aim.z + carry->offset.z;
    }
    carry->point = within_bounds(point);
    carry->pointer = pointer;
}

void carry_ahead(Carry *carry, const Camera *camera, float notches) {
    carry->reach =
        float_clamp(carry->reach * powf(REACH_PER_NOTCH, notches), LEAST_REACH, MOST_REACH);
    Ray ahead = camera_ray(camera, camera->viewport.free_center);
    carry->point = within_bounds(ray_at(ahead, carry->reach));
}
