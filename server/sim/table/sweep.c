#include "sweep.h"

/* A shorter way gives no trustworthy plane, m. */
#define LEAST_LENGTH 2e-6f

bool sweep_between(Sweep *sweep, Segment from, Segment to) {
    Vec3 start = vec3_sub(from.to, from.from), end = vec3_sub(to.to, to.from);
    sweep->origin = vec3_lerp(from.from, from.to, 0.5f);
    sweep->along = vec3_normalize(vec3_add(start, end));
    Vec3 way = vec3_sub(vec3_lerp(to.from, to.to, 0.5f), sweep->origin);
    float slide = vec3_dot(way, sweep->along), half = vec3_length(start) / 2;
    way = vec3_add_scaled(way, sweep->along, -slide);
    sweep->length = vec3_length(way);
    sweep->onward = vec3_normalize(way);
    sweep->low = float_min(slide, 0) - half;
    sweep->high = float_max(slide, 0) + half;
    Vec3 normal = vec3_normalize(vec3_cross(sweep->along, sweep->onward));
    sweep->plane = (Plane){normal, vec3_dot(normal, sweep->origin)};
    return sweep->length > LEAST_LENGTH && vec3_length_squared(normal) > 0;
}

/* The box, in the strip's axes, about the line in which a triangle crosses the plane. */
static bool cross_section(const Sweep *sweep, Triangle triangle, Vec2 *low, Vec2 *high) {
    const Vec3 corners[3] = {triangle.a, triangle.b, triangle.c};
    bool crosses = false;
    for (int i = 0; i < 3; i++) {
        Vec3 from = corners[i], to = corners[(i + 1) % 3];
        float start = plane_distance(sweep->plane, from), end = plane_distance(sweep->plane, to);
        if ((start > 0) == (end > 0))
            continue;
        Vec3 point = vec3_sub(vec3_lerp(from, to, start / (start - end)), sweep->origin);
        Vec2 flat = {vec3_dot(point, sweep->along), vec3_dot(point, sweep->onward)};
        *low = crosses ? (Vec2){float_min(low->x, flat.x), float_min(low->y, flat.y)} : flat;
        *high = crosses ? (Vec2){float_max(high->x, flat.x), float_max(high->y, flat.y)} : flat;
        crosses = true;
    }
    return crosses;
}

bool sweep_touches(const Sweep *sweep, const Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec2 low, high;
        if (cross_section(sweep, mesh_triangle(mesh, i), &low, &high) && high.x >= sweep->low &&
            low.x <= sweep->high && high.y >= 0 && low.y <= sweep->length)
            return true;
    }
    return false;
}

bool sweep_severs(const Sweep *sweep, const Mesh *mesh, float slack) {
    bool meets = false;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Vec2 low, high;
        if (!cross_section(sweep, mesh_triangle(mesh, i), &low, &high))
            continue;
        if (low.x < sweep->low - slack || high.x > sweep->high + slack || low.y < -slack ||
            high.y > sweep->length + slack)
            return false;
        meets = true;
    }
    return meets;
}
