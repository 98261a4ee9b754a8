#include "swipe.h"

#include "alloc.h"
#include "api_limits.h"

#define LEAST_POINTS 8.0f /* on the window */
#define LEAST_DEPTH 0.1f
#define MOST_DEPTH 3.0f

/* The speed of a pointer is measured over at least this long, in seconds. */
#define SHORTEST_SPELL 0.03

/* A blade's tip outruns the hand, and even a slow cut should leave a gap that shows. m/s. */
#define LEAST_SPEED 4.0f
#define MOST_SPEED 12.0f
#define TIP_LEVERAGE 1.5f

void swipe_begin(Swipe *swipe, const Camera *camera, Vec2 pointer, double now) {
    Vec3 aim = {0};
    camera_meets_level(camera, camera->viewport.free_center, 0, &aim);
    float depth = float_clamp(vec3_distance(camera->look.eye, aim), LEAST_DEPTH, MOST_DEPTH);
    Vec3 start = ray_at(camera_ray(camera, pointer), depth);
    *swipe = (Swipe){start, depth, .marks = {{start, now}}, .count = 1};
}

void swipe_extend(Swipe *swipe, const Camera *camera, Vec2 pointer, double now) {
    const SwipeMark last = swipe->marks[swipe->count - 1],
                    mark = {ray_at(camera_ray(camera, pointer), swipe->depth), now};
    const float moved = vec3_distance(last.point, mark.point);
    if (moved == 0)
        return;
    swipe->fastest =
        float_max(swipe->fastest, moved / (float)fmax(now - last.time, SHORTEST_SPELL));
    if (swipe->count == SWIPE_MOST_MARKS)
        REMOVE_ITEM(swipe->marks, swipe->count, swipe->marks + 0);
    swipe->marks[swipe->count++] = mark;
}

/* The point on the way from `near` to `far` that is furthest along, yet within the API's limit. */
static Vec3 kept_in_range(Vec3 near, Vec3 far) {
    const float limit = 0.99f * LIMIT_COORDINATE_METRES;
    const float room = limit - vec3_length(near), length = vec3_distance(near, far);
    return vec3_length(far) <= limit ? far : vec3_lerp(near, far, room / length);
}

bool swipe_slash(const Swipe *swipe, const Camera *camera, Slash *slash) {
    const Vec3 from = swipe->start, to = swipe->marks[swipe->count - 1].point;
    const Vec3 middle = vec3_lerp(from, to, 0.5f);
    *slash = (Slash){kept_in_range(middle, camera->look.eye), kept_in_range(middle, from),
                     kept_in_range(middle, to),
                     float_min(LEAST_SPEED + TIP_LEVERAGE * swipe->fastest, MOST_SPEED)};
    Ray first = {camera->look.eye, vec3_sub(from, camera->look.eye)};
    return line_distance_to_point(first, to) / swipe->depth * camera_focal_length(camera) >=
           LEAST_POINTS;
}

/* Keeps the part of a line that is `ahead` of `origin`. False if there is none. */
static bool clip(Segment *line, Vec3 origin, Vec3 ahead) {
    const float from = vec3_dot(ahead, vec3_sub(line->from, origin)),
                to = vec3_dot(ahead, vec3_sub(line->to, origin));
    if ((from > 0) != (to > 0))
        *(from > 0 ? &line->to : &line->from) = vec3_lerp(line->from, line->to, from / (from - to));
    return from > 0 || to > 0;
}

bool slash_touches(const Slash *slash, const Object *object) {
    const Vec3 eye = pose_unapply(object->pose, slash->eye),
               from = pose_unapply(object->pose, slash->from),
               to = pose_unapply(object->pose, slash->to);
    Plane plane;
    if (!plane_from_points(eye, from, to, &plane))
        return false;
    const Vec3 past_from = vec3_cross(plane.normal, vec3_sub(from, eye)),
               short_of_to = vec3_cross(vec3_sub(to, eye), plane.normal);
    for (size_t i = 0; i < object->mesh.triangle_count; i++) {
        const Triangle t = object_mesh_triangle(&object->mesh, i);
        const Segment edges[] = {{t.a, t.b}, {t.b, t.c}, {t.c, t.a}};
        Vec3 ends[COUNT_OF(edges)];
        size_t count = 0;
        for (size_t edge = 0; edge < COUNT_OF(edges); edge++)
            count += segment_meets_plane(edges[edge], plane, &ends[count]);
        for (size_t end = 1; end < count; end++) {
            Segment line = {ends[end - 1], ends[end]};
            if (clip(&line, eye, past_from) && clip(&line, eye, short_of_to))
                return true;
        }
    }
    return false;
}
