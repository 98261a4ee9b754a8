#include "pick.h"

#define RAY_LENGTH 12.0f /* crosses the whole room */

/* How far along a ray, in the solid's own frame, it enters; INFINITY if it misses. */
static float entry_distance(const DieShape *shape, Ray ray) {
    float enter = 0, leave = INFINITY;
    for (int i = 0; i < shape->face_count; i++) {
        Plane plane = shape->faces[i].plane;
        float height = plane_distance(plane, ray.origin);
        float rate = vec3_dot(plane.normal, ray.direction);
        if (rate < 0)
            enter = float_max(enter, -height / rate);
        else if (rate > 0)
            leave = float_min(leave, -height / rate);
        else if (height > 0)
            return INFINITY;
    }
    return enter <= leave ? enter : INFINITY;
}

/* A ray that misses a convex solid comes nearest to it at an edge. */
static float miss_distance(const DieShape *shape, Ray ray) {
    Segment path = {ray.origin, ray_at(ray, RAY_LENGTH)};
    float nearest = INFINITY;
    for (int i = 0; i < shape->face_count; i++) {
        const DieFace *face = &shape->faces[i];
        for (int j = 0; j < face->corner_count; j++) {
            Segment edge = {shape->vertices[face->corners[j]],
                            shape->vertices[face->corners[(j + 1) % face->corner_count]]};
            Segment bridge = segment_bridge(path, edge);
            nearest = float_min(nearest, vec3_distance(bridge.from, bridge.to));
        }
    }
    return nearest;
}

const Body *pick_body(const Scene *scene, const Camera *camera, Vec2 place) {
    const Ray ray = camera_ray(camera, place);
    const float focal = camera_focal_length(camera);
    const Body *hit = NULL, *near = NULL;
    float hit_distance = INFINITY, near_points = PICK_REACH;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const Body *body = &scene->bodies.items[i];
        const DieShape *shape = &scene->dice.shapes[body->kind];
        float depth = vec3_dot(vec3_sub(body->pose.position, ray.origin), ray.direction);
        float clearance = line_distance_to_point(ray, body->pose.position) - shape->radius;
        if (!body->placed || depth <= 0 || clearance * focal / depth > PICK_REACH)
            continue;
        Ray local = {pose_unapply(body->pose, ray.origin),
                     quat_unrotate(body->pose.rotation, ray.direction)};
        float distance = entry_distance(shape, local);
        if (distance < hit_distance) {
            hit = body;
            hit_distance = distance;
        }
        float points = hit ? INFINITY : miss_distance(shape, local) * focal / depth;
        if (points <= near_points) {
            near = body;
            near_points = points;
        }
    }
    return hit ? hit : near;
}
