/* The carried blade. It remembers where its edge went into each solid, and cuts along the plane
 * from there to where the edge is, once the edge has swept all of the solid that is in that plane.
 */
#include "alloc.h"
#include "shapes.h"
#include "sweep.h"
#include "table_state.h"

/* An edge cannot go below the top, so it is through when it has no more than this to go, m. */
#define SLACK 0.001f

/* A round mesh bulges out of its collider, and so into the top, by up to this share of its radius.
 */
#define SUNK_SHARE 0.15f

/* An edge that has come back by more than this share of its way is not cutting. */
#define RETREAT 0.25f

static Segment edge_in(Pose solid, Pose blade, Segment edge) {
    return (Segment){pose_unapply(solid, pose_apply(blade, edge.from)),
                     pose_unapply(solid, pose_apply(blade, edge.to))};
}

static Vec3 middle_of(Segment edge) {
    return vec3_lerp(edge.from, edge.to, 0.5f);
}

/* Whether the box about two positions of the edge comes within the slack of a solid's. */
static bool is_near(MeshBounds bounds, Segment a, Segment b) {
    Vec3 low = vec3_min(vec3_min(a.from, a.to), vec3_min(b.from, b.to));
    Vec3 high = vec3_max(vec3_max(a.from, a.to), vec3_max(b.from, b.to));
    Vec3 gap = vec3_max(vec3_sub(low, bounds.high), vec3_sub(bounds.low, high));
    return gap.x < SLACK && gap.y < SLACK && gap.z < SLACK;
}

static Wound *wound_in(const Hand *hand, uint32_t id) {
    for (size_t i = 0; i < hand->wound_count; i++)
        if (hand->wounds[i].id == id)
            return &hand->wounds[i];
    return NULL;
}

static void close_wound(Hand *hand, Wound *wound) {
    *wound = hand->wounds[--hand->wound_count];
}

static Wound *open_wound(Hand *hand, const Entry *entry, Segment before, Segment now) {
    Sweep sweep;
    if (!sweep_between(&sweep, before, now) || !sweep_touches(&sweep, &entry->form->mesh))
        return NULL;
    APPEND(hand->wounds, hand->wound_count, hand->wound_capacity,
           (Wound){.id = entry->object.id, .entry = before, .inward = sweep.onward});
    return &hand->wounds[hand->wound_count - 1];
}

/* True, with its plane in the table's coordinates, if the wound now goes right through. */
static bool deepen(Wound *wound, const Entry *entry, Segment now, Plane *plane) {
    Sweep sweep;
    if (!sweep_between(&sweep, wound->entry, now))
        return false;
    sweep.low = wound->low = float_min(wound->low, sweep.low);
    sweep.high = wound->high = float_max(wound->high, sweep.high);
    wound->deepest = float_max(wound->deepest, sweep.length);
    if (sweep.length < (1 - RETREAT) * wound->deepest)
        return false;
    Pose pose = entry->object.pose;
    if (float_min(pose_apply(pose, now.from).y, pose_apply(pose, now.to).y) < SLACK)
        sweep.length += SUNK_SHARE * entry->form->solid->radius *
                        float_max(-quat_rotate(pose.rotation, sweep.onward).y, 0);
    if (!sweep_severs(&sweep, &entry->form->mesh, SLACK))
        return false;
    plane->normal = quat_rotate(pose.rotation, sweep.plane.normal);
    plane->offset = vec3_dot(plane->normal, pose_apply(pose, sweep.origin));
    return true;
}

/* Follows the edge through one step in one solid. True if that makes a cut. */
static bool follow_edge(Hand *hand, const Entry *blade, const Entry *entry, CutDef *cut) {
    Segment edge = shape_blade_edge(blade->object.size);
    Segment before = edge_in(entry->before, blade->before, edge);
    Segment now = edge_in(entry->object.pose, blade->object.pose, edge);
    Wound *wound = wound_in(hand, entry->object.id);
    bool near = is_near(entry->form->bounds, before, now);
    if (!wound && near)
        wound = open_wound(hand, entry, before, now);
    if (!wound)
        return false;
    Vec3 gone = vec3_sub(middle_of(now), middle_of(wound->entry));
    if (!near || (!wound->spent && vec3_dot(gone, wound->inward) <= 0)) {
        close_wound(hand, wound);
        return false;
    }
    if (wound->spent || !deepen(wound, entry, now, &cut->plane))
        return false;
    wound->spent = true;
    cut->id = entry->object.id;
    cut->speed = float_min(vec3_distance(middle_of(before), middle_of(now)) * STEPS_PER_SECOND,
                           TABLE_MAX_SPEED);
    return true;
}

/* Something in a hand is not cut, so no hand comes or goes meanwhile. */
static bool yields_to_blade(const Entry *entry) {
    return !entry->cloth && !entry->object.fixed && !entry->object.held && !entry->guarded;
}

static void carry_blade(Table *table, Hand *hand) {
    for (size_t i = hand->wound_count; i-- > 0;)
        if (!table_entry(table, hand->wounds[i].id))
            close_wound(hand, &hand->wounds[i]);
    /* Backwards, since a cut takes one entry out and adds its pieces at the end. */
    for (size_t i = table->count; i-- > 0;) {
        CutDef cut = {0};
        if (!yields_to_blade(&table->entries[i]) ||
            !follow_edge(hand, table_entry(table, hand->id), &table->entries[i], &cut))
            continue;
        uint32_t piece = table->next_id;
        Problem full; /* the solid then stays whole */
        table_slice(table, &cut, &full);
        for (; piece < table->next_id; piece++)
            APPEND(hand->wounds, hand->wound_count, hand->wound_capacity,
                   (Wound){.id = piece, .spent = true});
    }
}

void blades_cut(Table *table) {
    for (size_t i = 0; i < table->hand_count; i++)
        if (object_is_blade(&table_entry(table, table->hands[i].id)->object))
            carry_blade(table, &table->hands[i]);
}
