/* Both faces are put in a frame whose Z runs from the leading face to the trailing one. The
 * overlap's corners are then the ends of what is left of each trailing side inside the leading
 * outline, and the leading corners that are inside the trailing outline. */
#include "clip.h"

#include <float.h>

/* Outlines that coincide, as in a neat stack, are clipped as if this far apart, m. */
#define OUTLINE_SLACK 0.00001f

/* Two knife edges can meet with no face anywhere near square to the axis. */
#define LEAST_SLOPE 0.05f

typedef struct {
    Vec3Lanes from, direction;
    Lanes length;
} OutlineSides;

typedef struct {
    int count;
    Vec3 normal;
    OutlineSides groups[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
} Outline;

typedef struct {
    Outline leading, trailing;
    PackedMatrix to_hull; /* back to the first hull's coordinates */
    const Axis *axis;
    Candidates *found;
    int count;
    float least_gap;
} Clip;

/* Duff and others, "Building an Orthonormal Basis, Revisited", 2017. */
static inline PackedMatrix frame_about(Packed z) {
    float sign = z[2] < 0 ? -1 : 1;
    float a = -1 / (sign + z[2]), b = z[0] * z[1] * a;
    return (PackedMatrix){
        {1 + sign * z[0] * z[0] * a, sign * b, -sign * z[0]},
        {b, sign + z[1] * z[1] * a, -z[1]},
        z,
    };
}

static inline void trace(Outline *outline, const Hull *hull, int index, const PackedMatrix *turn,
                         Packed origin) {
    HullFace face = hull->faces[index];
    outline->count = face.corner_count;
    outline->normal = unpack(packed_apply(turn, packed_get(hull->normals, index)));
    int group = 0;
    do {
        const HullSides *sides = &hull->sides[face.first_sides + group];
        outline->groups[group] = (OutlineSides){
            packed_add_lanes(packed_apply_lanes(turn, &sides->from), origin),
            packed_apply_lanes(turn, &sides->direction),
            sides->length,
        };
    } while (++group * LANE_COUNT < face.corner_count);
}

/* The Z of an outline's plane under four points. `facing` is 1 or -1, as its normal's Z should be.
 */
static inline Lanes plane_heights(const Outline *outline, float facing, Lanes x, Lanes y) {
    Vec3 corner = lanes_get(&outline->groups[0].from, 0), normal = outline->normal;
    float slope = facing / float_max(facing * normal.z, LEAST_SLOPE);
    return corner.z - ((x - corner.x) * normal.x + (y - corner.y) * normal.y) * slope;
}

static inline void keep(Clip *clip, LaneMask mask, Lanes x, Lanes y, Lanes leading_z,
                        Lanes trailing_z) {
    uint64_t lanes = lanes_bits(mask);
    if (!lanes)
        return;
    Lanes gaps = -lanes_min(leading_z - trailing_z, lanes_all(-clip->axis->gap));
    Vec3Lanes points = {x, y, clip->axis->b_leads ? trailing_z : trailing_z - gaps};
    while (lanes) {
        int lane = take_lowest_bit(&lanes);
        Vec3 point = lanes_get(&points, lane);
        clip->found->arms[clip->count] =
            clip->to_hull.x * point.x + clip->to_hull.y * point.y + clip->to_hull.z * point.z;
        clip->found->gaps[clip->count++] = gaps[lane];
        clip->least_gap = float_min(clip->least_gap, gaps[lane]);
    }
}

static inline void keep_along(Clip *clip, LaneMask mask, const OutlineSides *sides, Lanes along) {
    Lanes x = sides->from.x + sides->direction.x * along;
    Lanes y = sides->from.y + sides->direction.y * along;
    keep(clip, mask, x, y, plane_heights(&clip->leading, 1, x, y),
         sides->from.z + sides->direction.z * along);
}

/* How far four points lie to the left of one side of an outline; and that side's direction. */
static inline Lanes left_of(const Outline *outline, int side, const Vec3Lanes *points, Vec3 *way) {
    const OutlineSides *group = &outline->groups[(unsigned)side / LANE_COUNT];
    Vec3 from = lanes_get(&group->from, side % LANE_COUNT);
    *way = lanes_get(&group->direction, side % LANE_COUNT);
    return (points->y - from.y) * way->x - (points->x - from.x) * way->y;
}

static inline void clip_sides(Clip *clip, const OutlineSides *sides) {
    Lanes minus_start = lanes_all(0), end = sides->length;
    for (int side = 0; side < clip->leading.count; side++) {
        Vec3 way;
        Lanes inside = left_of(&clip->leading, side, &sides->from, &way) + OUTLINE_SLACK;
        Lanes entering = sides->direction.y * way.x - sides->direction.x * way.y;
        /* A parallel side counts as leaving, at once or never. */
        Lanes crossing = inside / (packed_abs(entering) + FLT_EPSILON);
        LaneMask enters = entering > 0;
        minus_start = lanes_min(minus_start, lanes_choose(enters, crossing, minus_start));
        end = lanes_min(end, lanes_choose(enters, end, crossing));
    }
    LaneMask left = -minus_start <= end;
    keep_along(clip, left, sides, -minus_start);
    keep_along(clip, left & (end < sides->length), sides, end);
}

static inline void clip_corners(Clip *clip, const OutlineSides *sides) {
    /* The trailing outline is seen from behind, so its inside is to the right. */
    LaneMask inside = sides->length > 0;
    for (int side = 0; side < clip->trailing.count; side++) {
        Vec3 way;
        inside &= left_of(&clip->trailing, side, &sides->from, &way) < -OUTLINE_SLACK;
    }
    if (lanes_bits(inside))
        keep(clip, inside, sides->from.x, sides->from.y, sides->from.z,
             plane_heights(&clip->trailing, -1, sides->from.x, sides->from.y));
}

float clip_faces(const HullPair *pair, const Axis *axis, Candidates *found) {
    Clip clip;
    clip.to_hull = frame_about(axis->b_leads ? -axis->direction : axis->direction);
    clip.axis = axis;
    clip.found = found;
    clip.count = 0;
    clip.least_gap = FLT_MAX;
    PackedMatrix turn_a = packed_transpose(&clip.to_hull);
    PackedMatrix turn_b = packed_product(&turn_a, &pair->rotation);
    trace(axis->b_leads ? &clip.trailing : &clip.leading, pair->a, axis->face_a, &turn_a,
          (Packed){0});
    trace(axis->b_leads ? &clip.leading : &clip.trailing, pair->b, axis->face_b, &turn_b,
          packed_apply(&turn_a, pair->position));
    for (int group = 0; group * LANE_COUNT < clip.trailing.count; group++)
        clip_sides(&clip, &clip.trailing.groups[group]);
    for (int group = 0; group * LANE_COUNT < clip.leading.count; group++)
        clip_corners(&clip, &clip.leading.groups[group]);
    found->count = clip.count;
    return clip.least_gap;
}
