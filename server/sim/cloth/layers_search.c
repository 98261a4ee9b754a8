/* Which patches may meet, and which of those must be looked at in this step. */
#include "alloc.h"
#include "cloth_state.h"
#include "layers_meet.h"

/* Particles within this many thicknesses of a triangle touch it. */
#define REACH_THICKNESSES 1.6f

/* Slow cloth keeps its touches, and is searched in one step of this many. A patch is slow if two
 * like it could not cross that reach between searches. */
#define SEARCH_PERIOD 3
#define SLOW_THICKNESSES (REACH_THICKNESSES / (2 * (SEARCH_PERIOD - 1)))

/* Cloth cannot fold onto itself while all of it faces one way: the least cosine to that way.
 * Volino and Magnenat-Thalmann, "Efficient self-collision detection", 1994. */
#define UNFOLDED_COSINE 0.15f

/* Whether two patches are joined, and all their triangles face the way between their axes. */
static bool lie_unfolded(const Patch *a, const Patch *b) {
    if (!boxes_meet(a->rest, b->rest))
        return false;
    float flatness = float_min(a->flatness, b->flatness);
    float half_squared = float_clamp((1 + packed_dot(a->axis, b->axis)) / 2, 0, 1);
    float sines = sqrtf(float_max((1 - half_squared) * (1 - flatness * flatness), 0));
    return sqrtf(half_squared) * flatness - sines > UNFOLDED_COSINE;
}

static Passage passage_grown(const Passage *passage, float margin) {
    return (Passage){box_grown(passage->from, margin), box_grown(passage->to, margin)};
}

static float reach_between(const Cloth *a, const Cloth *b) {
    return REACH_THICKNESSES * (a->thickness + b->thickness) / 2;
}

/* Lists in the layers' `near` those patches of `cloth` that may meet the host's, and are or are not
 * due. Gives how many. */
static int list_near(Layers *layers, const Meeting *meeting, bool due) {
    const Patches *patches = &meeting->cloth->patches;
    RESERVE(layers->near, layers->near_capacity, patches->count);
    Patch **near = layers->near;
    int count = 0, kept = 0;
    for (int bundle = 0; bundle < patches->bundle_count; bundle++) {
        if (!patches->bundle_states[bundle][due] ||
            !passages_meet(&meeting->passage, &patches->bundles[bundle]))
            continue;
        const Patch *end = bundle_end(patches, bundle);
        for (Patch *patch = &patches->patches[bundle * BUNDLE_PATCHES]; patch < end; patch++) {
            near[count] = patch;
            count += passages_meet(&meeting->passage, &patch->passage) & (patch->due == due);
        }
    }
    if (meeting->cloth != meeting->host)
        return count;
    for (int i = 0; i < count; i++) {
        near[kept] = near[i];
        kept += !lie_unfolded(near[i], meeting->patch);
    }
    return kept;
}

static bool may_meet(const Cloth *a, const Cloth *b) {
    Passage passage = passage_grown(&a->patches.whole, reach_between(a, b));
    return (cloth_is_awake(a) || cloth_is_awake(b)) && !(a == b && a->passes_through_itself) &&
           passages_meet(&passage, &b->patches.whole);
}

static bool is_brisk(const Cloth *cloth, const Patch *patch) {
    return !cloth->searched || patch->stride > SLOW_THICKNESSES * cloth->thickness;
}

/* Once to make due whatever is near a brisk patch, and then to meet all that is due. */
static void search_cloth(Layers *layers, Cloth *host, bool meeting_due) {
    ClothWorld *world = host->world;
    for (size_t i = 0; i < world->cloth_count; i++) {
        Meeting meeting = {.host = host, .cloth = world->cloths[i]};
        if (!may_meet(host, meeting.cloth))
            continue;
        meeting.reach = reach_between(host, meeting.cloth);
        for (int k = 0; k < host->patches.count; k++) {
            meeting.patch = &host->patches.patches[k];
            if (!meeting_due && !is_brisk(host, meeting.patch))
                continue;
            meeting.passage = passage_grown(&meeting.patch->passage, meeting.reach);
            int count = list_near(layers, &meeting, meeting_due);
            if (meeting_due && count > 0)
                WIDE_CHOOSE(layers_meet, world->def.vectors)(&meeting, layers->near, count);
            for (int n = 0; !meeting_due && n < count; n++)
                patches_make_due(&meeting.cloth->patches, layers->near[n]);
        }
    }
}

void layers_search(ClothWorld *world) {
    Layers *layers = &world->layers;
    bool all_due = layers->searches % SEARCH_PERIOD == 0;
    for (size_t i = 0; i < world->cloth_count; i++) {
        Cloth *cloth = world->cloths[i];
        patches_clear_due(&cloth->patches);
        for (int k = 0; k < cloth->patches.count; k++)
            if (all_due || is_brisk(cloth, &cloth->patches.patches[k]))
                patches_make_due(&cloth->patches, &cloth->patches.patches[k]);
    }
    for (size_t i = 0; !all_due && i < world->cloth_count; i++)
        search_cloth(layers, world->cloths[i], false);
    layers_begin_search(layers);
    for (size_t i = 0; i < world->cloth_count; i++) {
        search_cloth(layers, world->cloths[i], true);
        world->cloths[i]->searched = cloth_is_awake(world->cloths[i]);
    }
    layers_finish_search(layers);
}
