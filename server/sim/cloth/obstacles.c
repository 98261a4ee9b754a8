#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "cloth_state.h"

/* How far a particle looks, m. */
#define SIGHT 0.02f

/* One that was laid exactly on a triangle still has this much room to leave by, m. */
#define LEAST_ROOM 2e-5f

/* It looks again once it has gone this share of the way to its ball's edge. */
#define ROAMING_SHARE 0.6f
#define MAX_LOOKS 3

/* A path that hits a triangle ends at this share of the way to it. */
#define STOPPING_SHARE 0.7f

static void disturb(ClothWorld *world, Box box) {
    cloth_world_wake_within(world, box);
    for (size_t i = 0; i < world->cloth_count; i++)
        world->cloths[i]->watching = false;
}

void obstacles_add(ClothWorld *world, BodyId id, const Mesh *mesh) {
    Obstacle obstacle = {id, mesh, world_body_pose(world->def.rigid, id), BOX_EMPTY};
    for (uint32_t i = 0; i < mesh->point_count; i++)
        obstacle.box = box_with(obstacle.box, pack(pose_apply(obstacle.pose, mesh->points[i])));
    Obstacles *all = &world->obstacles;
    APPEND(all->obstacles, all->count, all->capacity, obstacle);
    disturb(world, obstacle.box);
}

void obstacles_remove(ClothWorld *world, BodyId id) {
    Obstacles *all = &world->obstacles;
    for (size_t i = 0; i < all->count; i++) {
        Obstacle *obstacle = &all->obstacles[i];
        if (obstacle->id.slot != id.slot)
            continue;
        disturb(world, obstacle->box);
        obstacle_tree_destroy(obstacle->tree);
        memmove(obstacle, obstacle + 1, (--all->count - i) * sizeof *obstacle);
        return;
    }
}

void obstacles_finish(Obstacles *obstacles) {
    for (size_t i = 0; i < obstacles->count; i++)
        obstacle_tree_destroy(obstacles->obstacles[i].tree);
    free(obstacles->obstacles);
}

/* Nothing is further than `sight` from the point. */
static Lookout look_from(const Obstacles *all, Packed point, float sight) {
    Lookout lookout = {point, .radius = sight};
    for (size_t i = 0; i < all->count; i++)
        if (all->obstacles[i].near)
            obstacle_tree_nearest(all->obstacles[i].tree, point, &lookout.radius, &lookout.normal);
    lookout.radius = float_max(lookout.radius, LEAST_ROOM);
    return lookout;
}

/* Whether any is near. The margin covers a lookout's ball wherever the step takes it. */
static bool mark_near(Obstacles *all, const Cloth *cloth) {
    Box box = box_grown(cloth->patches.whole.now, 2 * (cloth->travel + SIGHT));
    bool any = false;
    for (size_t i = 0; i < all->count; i++) {
        Obstacle *obstacle = &all->obstacles[i];
        if (!boxes_meet(box, obstacle->box))
            continue;
        any = obstacle->near = true;
        if (!obstacle->tree)
            obstacle->tree = obstacle_tree_create(obstacle->mesh, obstacle->pose);
    }
    return any;
}

void obstacles_begin_step(ClothWorld *world) {
    Obstacles *all = &world->obstacles;
    for (size_t i = 0; i < all->count; i++)
        all->obstacles[i].near = false;
    for (size_t i = 0; i < world->cloth_count; i++) {
        Cloth *cloth = world->cloths[i];
        if (!cloth_is_awake(cloth))
            continue;
        bool near = mark_near(all, cloth);
        for (int k = 0; near && !cloth->watching && k < cloth->sheet.particle_count; k++)
            cloth->lookouts[k] = look_from(all, cloth->at[k], SIGHT);
        cloth->watching = near;
    }
}

static inline void lean_on(Cloth *cloth, int particle, Packed normal, float gap) {
    Packed motion = cloth->at[particle] - cloth->before[particle];
    cloth->at[particle] += stop_and_rub(normal, gap, motion, SOLID_FRICTION);
    cloth->supports[particle] = normal;
}

/* Moves a particle's lookout to it, or both to where a triangle stopped it. */
static void look_again(Cloth *cloth, int particle, float strayed) {
    const Obstacles *all = &cloth->world->obstacles;
    Lookout *lookout = &cloth->lookouts[particle];
    Packed *at = &cloth->at[particle];
    float sight = float_min(SIGHT, lookout->radius + strayed + SKIN);
    Lookout next = look_from(all, *at, sight);
    float share = INFINITY;
    for (size_t i = 0; strayed > ROAMING_SHARE * (lookout->radius + next.radius) && i < all->count;
         i++)
        if (all->obstacles[i].near)
            obstacle_tree_cast(all->obstacles[i].tree, lookout->centre, *at, &share);
    if (share * strayed <= strayed + LEAST_ROOM) {
        float way = float_max(share * strayed * STOPPING_SHARE - 2 * LEAST_ROOM, 0);
        *at = lookout->centre + (*at - lookout->centre) * (way / strayed);
        next = look_from(all, *at, sight);
    }
    *lookout = next;
}

static void meet_meshes(Cloth *cloth, int particle) {
    const Lookout *lookout = &cloth->lookouts[particle];
    Packed *at = &cloth->at[particle];
    for (int looks = 0;; looks++) {
        float gap =
            lookout->radius + packed_dot(*at - lookout->centre, lookout->normal) - cloth->mesh_skin;
        if (gap < 0 && lookout->radius < 2 * cloth->mesh_skin)
            lean_on(cloth, particle, lookout->normal, gap);
        float strayed = packed_length(*at - lookout->centre),
              room = ROAMING_SHARE * lookout->radius;
        if (strayed <= room)
            return;
        if (looks == MAX_LOOKS) {
            *at = lookout->centre + (*at - lookout->centre) * (room / strayed);
            return;
        }
        look_again(cloth, particle, strayed);
    }
}

void obstacles_stop(Cloth *cloth) {
    int count = cloth->sheet.particle_count;
    WIDE_CHOOSE(table_top_stop, cloth->world->def.vectors)(cloth);
    if (!cloth->watching)
        return;
    /* Listed first, since the processor could not guess which they are. */
    int near_count = 0;
    for (int i = 0; i < count; i++) {
        const Lookout *lookout = &cloth->lookouts[i];
        Packed strayed = cloth->at[i] - lookout->centre;
        float room = lookout->radius - cloth->mesh_skin;
        cloth->near_meshes[near_count] = (uint16_t)i;
        near_count +=
            (packed_dot(strayed, strayed) > room * fabsf(room)) & (cloth->lightness[i] > 0);
    }
    for (int i = 0; i < near_count; i++)
        meet_meshes(cloth, cloth->near_meshes[i]);
}
