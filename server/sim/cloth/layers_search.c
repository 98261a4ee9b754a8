#include <float.h>

#include "alloc.h"
#include "cloth_state.h"

/* Particles within this many thicknesses of a triangle touch it. */
#define REACH_THICKNESSES 1.6f

/* How far outside a triangle still counts as over it, in its own coordinates. It closes the gaps
 * over ridges. */
#define OVERLAP 0.12f

/* Cloth cannot fold onto itself while all of it faces one way: the least cosine to that way.
 * Volino and Magnenat-Thalmann, "Efficient self-collision detection", 1994. */
#define UNFOLDED_COSINE 0.15f

/* One that has been on the wrong side for this many steps is left there. */
#define PATIENCE_STEPS 12

/* Cloth crushed to a point would cost the square of its size, so a patch gives up past this. */
#define MAX_VISITORS 256

/* Coordinates of four triangles: u and v run from 0 to 1 along two sides, and the height is in
 * metres. */
typedef struct {
    Vec3Lanes origin, to_u, to_v, normal;
} Frames;

typedef struct {
    Lanes u, v, height;
} Places;

/* The patch whose triangles are being met. */
typedef struct {
    Cloth *cloth;
    const Patch *patch;
    int visitors;
    float reach;     /* by which the boxes are grown, or 0 if they are not yet made */
    unsigned framed; /* bit i is set once group i has its frames and rest places */
    Passage boxes[PATCH_GROUPS];
    Frames from[PATCH_GROUPS], to[PATCH_GROUPS];
    Lanes rest_x[PATCH_GROUPS], rest_y[PATCH_GROUPS];
} Host;

/* Spare lanes repeat the last triangle. */
static SheetTriangle host_triangle(const Host *host, int index) {
    int last = host->patch->triangle_count - 1;
    return host->cloth->sheet.triangles[host->patch->triangles[index < last ? index : last]];
}

static inline Vec3Lanes corners_of(const SheetTriangle *four, int k, const Point *at) {
    return points_across(at[four[0].corners[k]], at[four[1].corners[k]], at[four[2].corners[k]],
                         at[four[3].corners[k]]);
}

static void make_frames(Frames *frames, const SheetTriangle *four, const Point *at) {
    Vec3Lanes a = corners_of(four, 0, at);
    Vec3Lanes ab = across_sub(corners_of(four, 1, at), a);
    Vec3Lanes ac = across_sub(corners_of(four, 2, at), a);
    Vec3Lanes area = across_cross(ab, ac);
    Lanes scale = 1 / lanes_sqrt(across_dot(area, area) + FLT_MIN);
    frames->origin = a;
    frames->normal = across_scale(area, scale);
    area = across_scale(frames->normal, scale);
    frames->to_u = across_cross(ac, area);
    frames->to_v = across_cross(area, ab);
}

static void frame_group(Host *host, int group) {
    const Particle *particles = host->cloth->sheet.particles;
    SheetTriangle four[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        four[lane] = host_triangle(host, group * LANE_COUNT + lane);
        Vec2 a = particles[four[lane].corners[0]].rest;
        Vec2 b = particles[four[lane].corners[1]].rest;
        Vec2 c = particles[four[lane].corners[2]].rest;
        host->rest_x[group][lane] = (a.x + b.x + c.x) * (1.0f / 3);
        host->rest_y[group][lane] = (a.y + b.y + c.y) * (1.0f / 3);
    }
    make_frames(&host->from[group], four, host->cloth->start);
    make_frames(&host->to[group], four, host->cloth->ahead);
    host->framed |= 1u << group;
}

static void box_groups(Host *host, float reach) {
    const Point *start = host->cloth->start, *ahead = host->cloth->ahead;
    for (int group = 0; group < LANE_GROUPS(host->patch->triangle_count); group++) {
        Box from = BOX_EMPTY, to = BOX_EMPTY;
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            SheetTriangle triangle = host_triangle(host, group * LANE_COUNT + lane);
            for (int k = 0; k < 3; k++) {
                from = box_with(from, start[triangle.corners[k]]);
                to = box_with(to, ahead[triangle.corners[k]]);
            }
        }
        host->boxes[group].from = box_grown(from, reach);
        host->boxes[group].to = box_grown(to, reach);
    }
    host->reach = reach;
}

static inline Places places_in(const Frames *frames, Vec3Lanes point) {
    Vec3Lanes offset = across_sub(point, frames->origin);
    return (Places){across_dot(offset, frames->to_u), across_dot(offset, frames->to_v),
                    across_dot(offset, frames->normal)};
}

static inline LaneMask is_over(Lanes u, Lanes v) {
    return (u >= -OVERLAP) & (v >= -OVERLAP) & (u + v <= 1 + OVERLAP);
}

static inline Lanes lanes_size(Lanes a) {
    return lanes_max(a, -a);
}

/* Of the layers on one side of a particle, the lowest counts: the nearest, or the first crossed. */
static void record(const LayerTouch *touch) {
    LayerTouches *list = &touch->cloth->world->layers.now;
    int *slots = touch->cloth->slots[touch->particle].now;
    bool first = !slots[0] || point_dot(list->touches[slots[0] - 1].normal, touch->normal) > 0;
    int *slot = &slots[first ? 0 : 1];
    if (!*slot) {
        APPEND(list->touches, list->count, list->capacity, *touch);
        *slot = list->count;
    } else if (touch->height < list->touches[*slot - 1].height) {
        list->touches[*slot - 1] = *touch;
    }
}

/* `place` is u, v and the height now, and `side_height` a height on the side where it belongs. */
static void meet_triangle(const Host *host, int index, Cloth *cloth, int particle, Vec3 place,
                          float side_height) {
    Lanes weights = lanes_max((Lanes){1 - place.x - place.y, place.x, place.y}, lanes_all(0));
    const Vec3Lanes *normals = &host->to[index / LANE_COUNT].normal;
    LayerTouch touch = {point_of(lanes_get(normals, index % LANE_COUNT)),
                        weights / (weights[0] + weights[1] + weights[2]),
                        cloth,
                        host->cloth,
                        (uint16_t)particle,
                        host_triangle(host, index)};
    if (point_dot(touch.normal, touch.normal) < 0.5f)
        return; /* crushed flat */
    /* Of two that were laid in the same place, the later goes on top. */
    if (side_height == 0)
        side_height = cloth->sheet.weave.name > host->cloth->sheet.weave.name ? touch.normal[1]
                                                                              : -touch.normal[1];
    touch.rest = host->cloth->sheet.particles[touch.triangle.corners[0]].rest;
    touch.side = 1;
    const LayerTouch *earlier =
        layers_find_alike(&touch, &cloth->world->layers.earlier, cloth->slots[particle].earlier);
    touch.side = side_height < 0 ? -1 : 1;
    touch.disputed = earlier && earlier->disputed;
    if (earlier && earlier->crossed_steps < PATIENCE_STEPS) {
        touch.side = earlier->side;
        touch.crossed_steps = earlier->crossed_steps;
    }
    touch.normal *= touch.side;
    touch.height = place.z * touch.side;
    record(&touch);
}

static void meet_group(const Host *host, int group, Cloth *cloth, int particle, Vec2 own) {
    const Frames *earlier = &host->from[group], *later = &host->to[group];
    Vec2 rest = cloth->sheet.particles[particle].rest;
    Places from = places_in(earlier, point_across(cloth->start[particle]));
    Places to = places_in(later, point_across(cloth->ahead[particle]));
    Lanes when = from.height / (from.height - to.height);
    Places crossing = {from.u + (to.u - from.u) * when, from.v + (to.v - from.v) * when};
    LaneMask near = is_over(to.u, to.v) & (lanes_size(to.height) < host->reach);
    /* A triangle that turns over has not been crossed by everything around it. */
    LaneMask crossed = (from.height * to.height < 0) & is_over(crossing.u, crossing.v) &
                       (across_dot(earlier->normal, later->normal) > 0);
    LaneMask foreign = (lanes_size(host->rest_x[group] - rest.x) >= own.x) |
                       (lanes_size(host->rest_y[group] - rest.y) >= own.y);
    for (uint64_t hits = lanes_bits((near | crossed) & foreign); hits;) {
        int lane = take_lowest_bit(&hits);
        const Places *where = near[lane] ? &to : &crossing;
        meet_triangle(host, group * LANE_COUNT + lane, cloth, particle,
                      (Vec3){where->u[lane], where->v[lane], to.height[lane]},
                      crossed[lane] ? from.height[lane] : to.height[lane]);
    }
}

/* The cells around a particle are its own, even after a cut has parted them from it. */
static void meet_particle(Host *host, Cloth *cloth, int particle, const Passage *path) {
    bool kin = cloth->sheet.weave.name == host->cloth->sheet.weave.name;
    Vec2 rest = cloth->sheet.particles[particle].rest;
    Point place = {rest.x, rest.y, kin ? 0 : 1};
    uint64_t groups = 0;
    for (int group = 0; group < LANE_GROUPS(host->patch->triangle_count); group++) {
        bool beside = boxes_meet(host->patch->group_rests[group], (Box){place, place});
        groups |= (uint64_t)(passages_meet(&host->boxes[group], path) & !beside) << group;
    }
    while (groups) {
        int group = take_lowest_bit(&groups);
        if (!(host->framed >> group & 1))
            frame_group(host, group);
        meet_group(host, group, cloth, particle, kin ? cloth->sheet.weave.cell : (Vec2){0});
    }
}

/* Whether two patches are joined, and all their triangles face the way between their axes. */
static bool lie_unfolded(const Patch *a, const Patch *b) {
    if (!boxes_meet(a->rest, b->rest))
        return false;
    float flatness = float_min(a->flatness, b->flatness);
    float half_squared = float_clamp((1 + point_dot(a->axis, b->axis)) / 2, 0, 1);
    float sines = sqrtf(float_max((1 - half_squared) * (1 - flatness * flatness), 0));
    return sqrtf(half_squared) * flatness - sines > UNFOLDED_COSINE;
}

static void meet_patch(Host *host, const Passage *passage, Cloth *cloth, const Patch *patch,
                       float reach) {
    for (int i = 0; i < patch->own_count && host->visitors < MAX_VISITORS; i++) {
        int particle = patch->particles[i];
        Point start = cloth->start[particle], end = cloth->ahead[particle];
        Passage path = {{start, start}, {end, end}};
        if (!passages_meet(passage, &path))
            continue;
        if (host->reach != reach)
            box_groups(host, reach);
        host->visitors++;
        meet_particle(host, cloth, particle, &path);
    }
}

static Passage passage_grown(const Passage *passage, float margin) {
    return (Passage){box_grown(passage->from, margin), box_grown(passage->to, margin)};
}

static float reach_between(const Cloth *a, const Cloth *b) {
    return REACH_THICKNESSES * (a->thickness + b->thickness) / 2;
}

static void meet_cloth(Host *host, Cloth *cloth) {
    const Patches *patches = &cloth->patches;
    float reach = reach_between(cloth, host->cloth);
    Passage passage = passage_grown(&host->patch->passage, reach);
    for (int bundle = 0; bundle < patches->bundle_count; bundle++) {
        if (!passages_meet(&passage, &patches->bundles[bundle]))
            continue;
        for (const Patch *patch = &patches->patches[bundle * BUNDLE_PATCHES];
             patch < bundle_end(patches, bundle); patch++)
            if (passages_meet(&passage, &patch->passage) &&
                !(cloth == host->cloth && lie_unfolded(patch, host->patch)))
                meet_patch(host, &passage, cloth, patch, reach);
    }
}

static bool may_meet(const Cloth *a, const Cloth *b) {
    Passage passage = passage_grown(&a->patches.whole, reach_between(a, b));
    return (cloth_is_awake(a) || cloth_is_awake(b)) && !(a == b && a->passes_through_itself) &&
           passages_meet(&passage, &b->patches.whole);
}

static void search_cloth(Layers *layers, Cloth *cloth) {
    ClothWorld *world = cloth->world;
    size_t count = 0;
    for (size_t i = 0; i < world->cloth_count; i++)
        if (may_meet(cloth, world->cloths[i]))
            APPEND(layers->neighbours, count, layers->neighbour_capacity, world->cloths[i]);
    Host host;
    host.cloth = cloth;
    for (int i = 0; count > 0 && i < cloth->patches.count; i++) {
        host.patch = &cloth->patches.patches[i];
        host.visitors = 0;
        host.reach = 0;
        host.framed = 0;
        for (size_t neighbour = 0; neighbour < count; neighbour++)
            meet_cloth(&host, layers->neighbours[neighbour]);
    }
}

void layers_search(ClothWorld *world) {
    Layers *layers = &world->layers;
    layers_begin_search(layers);
    for (size_t i = 0; i < world->cloth_count; i++)
        search_cloth(layers, world->cloths[i]);
    layers_finish_search(layers);
}
