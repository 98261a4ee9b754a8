/* How deep dice lie in one another, by trying every axis: slow, and independent of the solver. */
#pragma once

#include <float.h>

#include "die.h"
#include "furniture.h"

static inline float die_lowest(const DieShape *shape, Pose pose, Vec3 direction) {
    float lowest = FLT_MAX;
    Vec3 own = quat_unrotate(pose.rotation, direction);
    for (int i = 0; i < shape->vertex_count; i++)
        lowest = float_min(lowest, vec3_dot(shape->vertices[i], own));
    return lowest + vec3_dot(pose.position, direction);
}

/* How far it reaches into the floor or a wall; 0 or less if it is clear of them. */
static inline float depth_in_tray(const DieShape *shape, Pose pose) {
    float clear = die_lowest(shape, pose, VEC3_UP);
    for (int side = -1; side <= 1; side += 2) {
        clear = float_min(clear, die_lowest(shape, pose, (Vec3){side, 0, 0}) + TRAY_LENGTH / 2);
        clear = float_min(clear, die_lowest(shape, pose, (Vec3){0, 0, side}) + TRAY_WIDTH / 2);
    }
    return -clear;
}

/* The directions of its edges, each once. */
static inline int die_edges(const DieShape *shape, Quat rotation, Vec3 edges[static 30]) {
    int count = 0;
    for (const DieFace *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        for (int i = 0; i < face->corner_count; i++) {
            int from = face->corners[i], to = face->corners[(i + 1) % face->corner_count];
            if (from < to)
                edges[count++] =
                    quat_rotate(rotation, vec3_sub(shape->vertices[to], shape->vertices[from]));
        }
    }
    return count;
}

/* The least distance that would part them; 0 or less if they are apart. */
static inline float dice_overlap(const DieShape *a, Pose pose_a, const DieShape *b, Pose pose_b) {
    if (vec3_distance(pose_a.position, pose_b.position) > a->radius + b->radius)
        return 0;
    Vec3 axes[2 * DIE_MAX_FACES + 30 * 30], edges_a[30], edges_b[30];
    int count = 0;
    for (int i = 0; i < a->face_count; i++)
        axes[count++] = quat_rotate(pose_a.rotation, a->faces[i].plane.normal);
    for (int i = 0; i < b->face_count; i++)
        axes[count++] = quat_rotate(pose_b.rotation, b->faces[i].plane.normal);
    int count_a = die_edges(a, pose_a.rotation, edges_a);
    int count_b = die_edges(b, pose_b.rotation, edges_b);
    for (int i = 0; i < count_a; i++)
        for (int j = 0; j < count_b; j++)
            axes[count++] = vec3_normalize(vec3_cross(edges_a[i], edges_b[j]));

    float least = FLT_MAX;
    for (int i = 0; i < count && least > 0; i++) {
        for (int side = 0; side < 2 && vec3_length(axes[i]) > 0; side++) {
            Vec3 axis = side ? axes[i] : vec3_negate(axes[i]);
            least = float_min(least, -die_lowest(a, pose_a, vec3_negate(axis)) -
                                         die_lowest(b, pose_b, axis));
        }
    }
    return least;
}
