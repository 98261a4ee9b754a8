/* Rays, segments, planes and triangles: where they meet, and how far apart they are. */
#pragma once

#include "vec.h"

/* Also an endless line, where a function says so. `direction` need not be a unit vector. */
typedef struct {
    Vec3 origin;
    Vec3 direction;
} Ray;

typedef struct {
    Vec3 from, to;
} Segment;

/* The points p with dot(normal, p) == offset. `normal` is a unit vector. */
typedef struct {
    Vec3 normal;
    float offset;
} Plane;

typedef struct {
    Vec3 a, b, c;
} Triangle;

/* Positive on the side that the normal points to. */
static inline float plane_distance(Plane plane, Vec3 point) {
    return vec3_dot(plane.normal, point) - plane.offset;
}

static inline Vec3 ray_at(Ray ray, float t) {
    return vec3_add_scaled(ray.origin, ray.direction, t);
}

/* The normal is (b - a) x (c - a), made unit. False if the points lie on one line. */
bool plane_from_points(Vec3 a, Vec3 b, Vec3 c, Plane *plane);

/* Each gives the first t >= 0 at which the ray meets the thing. Triangles have two sides. */
bool ray_hits_plane(Ray ray, Plane plane, float *t);
bool ray_hits_triangle(Ray ray, Triangle triangle, float *t);

/* Each gives the one point in common, ends included. Parallel things have none. */
bool segment_meets_plane(Segment segment, Plane plane, Vec3 *point);
bool segment_meets_triangle(Segment segment, Triangle triangle, Vec3 *point);

/* Whether two segments come within `tolerance` of each other, and a point where they do. */
bool segment_meets_segment(Segment a, Segment b, float tolerance, Vec3 *point);

/* The shortest segment from a point of `a` to a point of `b`. */
Segment segment_bridge(Segment a, Segment b);

/* The weights of a triangle's corners at its nearest place to a point. */
void triangle_nearest(Triangle triangle, Vec3 point, float weights[3]);

float line_distance_to_point(Ray line, Vec3 point);
float line_distance_to_line(Ray a, Ray b);
