#include "geometry.h"

/* Directions count as parallel when the sine of their angle is under a millionth. */
#define PARALLEL_SINE_SQUARED 1e-12f

static bool parallel(Vec3 a, Vec3 b) {
    return vec3_length_squared(vec3_cross(a, b)) <=
           PARALLEL_SINE_SQUARED * vec3_length_squared(a) * vec3_length_squared(b);
}

static Ray ray_along(Segment segment) {
    return (Ray){segment.from, vec3_sub(segment.to, segment.from)};
}

bool plane_from_points(Vec3 a, Vec3 b, Vec3 c, Plane *plane) {
    Vec3 ab = vec3_sub(b, a);
    Vec3 ac = vec3_sub(c, a);
    if (parallel(ab, ac))
        return false;
    plane->normal = vec3_normalize(vec3_cross(ab, ac));
    plane->offset = vec3_dot(plane->normal, a);
    return true;
}

bool ray_hits_plane(Ray ray, Plane plane, float *t) {
    float approach = vec3_dot(plane.normal, ray.direction);
    if (approach == 0)
        return false;
    *t = -plane_distance(plane, ray.origin) / approach;
    return *t >= 0;
}

/* Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997. */
bool ray_hits_triangle(Ray ray, Triangle triangle, float *t) {
    Vec3 ab = vec3_sub(triangle.b, triangle.a);
    Vec3 ac = vec3_sub(triangle.c, triangle.a);
    Vec3 across = vec3_cross(ray.direction, ac);
    float determinant = vec3_dot(ab, across);
    if (determinant == 0)
        return false;
    Vec3 from_a = vec3_sub(ray.origin, triangle.a);
    Vec3 along = vec3_cross(from_a, ab);
    float u = vec3_dot(from_a, across) / determinant;
    float v = vec3_dot(ray.direction, along) / determinant;
    *t = vec3_dot(ac, along) / determinant;
    return u >= 0 && v >= 0 && u + v <= 1 && *t >= 0;
}

bool segment_meets_plane(Segment segment, Plane plane, Vec3 *point) {
    float from = plane_distance(plane, segment.from);
    float to = plane_distance(plane, segment.to);
    if (from == to || (from > 0 && to > 0) || (from < 0 && to < 0))
        return false;
    *point = vec3_lerp(segment.from, segment.to, from / (from - to));
    return true;
}

bool segment_meets_triangle(Segment segment, Triangle triangle, Vec3 *point) {
    Ray ray = ray_along(segment);
    float t;
    if (!ray_hits_triangle(ray, triangle, &t) || t > 1)
        return false;
    *point = ray_at(ray, t);
    return true;
}

/* How far along a segment, from 0 to 1, it comes nearest to a point. */
static float nearest_along(Ray segment, Vec3 point) {
    float length_squared = vec3_length_squared(segment.direction);
    if (length_squared == 0)
        return 0;
    float along = vec3_dot(vec3_sub(point, segment.origin), segment.direction);
    return float_clamp(along / length_squared, 0, 1);
}

Segment segment_bridge(Segment a, Segment b) {
    Ray on_a = ray_along(a);
    Ray on_b = ray_along(b);
    float s = 0;
    if (!parallel(on_a.direction, on_b.direction)) {
        Vec3 normal = vec3_cross(on_a.direction, on_b.direction);
        Vec3 apart = vec3_cross(vec3_sub(b.from, a.from), on_b.direction);
        s = float_clamp(vec3_dot(apart, normal) / vec3_length_squared(normal), 0, 1);
    }
    Vec3 to = ray_at(on_b, nearest_along(on_b, ray_at(on_a, s)));
    return (Segment){ray_at(on_a, nearest_along(on_a, to)), to};
}

bool segment_meets_segment(Segment a, Segment b, float tolerance, Vec3 *point) {
    Segment bridge = segment_bridge(a, b);
    *point = vec3_lerp(bridge.from, bridge.to, 0.5f);
    return vec3_distance(bridge.from, bridge.to) <= tolerance;
}

void triangle_nearest(Triangle triangle, Vec3 point, float weights[3]) {
    const Vec3 corners[] = {triangle.a, triangle.b, triangle.c, triangle.a, triangle.b};
    Vec3 normal = vec3_cross(vec3_sub(triangle.b, triangle.a), vec3_sub(triangle.c, triangle.a));
    float size = vec3_length_squared(normal);
    bool over = size > 0;
    for (int k = 0; over && k < 3; k++) {
        Vec3 part = vec3_cross(vec3_sub(corners[k + 1], point), vec3_sub(corners[k + 2], point));
        weights[k] = vec3_dot(part, normal) / size;
        over = weights[k] >= 0;
    }
    float least = INFINITY;
    for (int k = 0; !over && k < 3; k++) {
        Ray side = ray_along((Segment){corners[k], corners[k + 1]});
        float t = nearest_along(side, point);
        float square = vec3_length_squared(vec3_sub(ray_at(side, t), point));
        if (square >= least)
            continue;
        least = square;
        weights[k] = 1 - t;
        weights[(k + 1) % 3] = t;
        weights[(k + 2) % 3] = 0;
    }
}

float line_distance_to_point(Ray line, Vec3 point) {
    Vec3 apart = vec3_sub(point, line.origin);
    float length = vec3_length(line.direction);
    return length > 0 ? vec3_length(vec3_cross(apart, line.direction)) / length
                      : vec3_length(apart);
}

float line_distance_to_line(Ray a, Ray b) {
    if (vec3_length_squared(a.direction) == 0)
        return line_distance_to_point(b, a.origin);
    if (parallel(a.direction, b.direction))
        return line_distance_to_point(a, b.origin);
    Vec3 normal = vec3_normalize(vec3_cross(a.direction, b.direction));
    return fabsf(vec3_dot(vec3_sub(b.origin, a.origin), normal));
}
