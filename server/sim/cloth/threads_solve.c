/* A run is solved a vector at a time, in one piece or two. A plain one's slots may overlap, so
 * each is read again as it is changed. A lane with no share then adds a zero, which changes no bit
 * since the loom holds no negative zero. */
#include "threads.h"

/* Edges stretched by this share get up to this many more passes, while that at most trebles the
 * work: over a knob that bears a whole cloth, for one. */
#define STRAINED 0.03f
#define STRAINED_PASSES 6
#define STRAINED_WORK 2

WIDE_INLINE WideVec read_slots(Loom loom, int slot) {
    return (WideVec){wide_load(&loom.x[slot]), wide_load(&loom.y[slot]), wide_load(&loom.z[slot])};
}

WIDE_INLINE void write_slots(Loom loom, int slot, WideVec value) {
    wide_store(&loom.x[slot], value.x);
    wide_store(&loom.y[slot], value.y);
    wide_store(&loom.z[slot], value.z);
}

/* The loom, as some runs see it. */
typedef struct {
    Loom loom;
    const int *lists;
    bool listed; /* a constant wherever it is used, so each loop is compiled for one kind of run */
} Slots;

WIDE_INLINE Wide read_listed(const float *floats, const int *slots) {
#if WIDE_COUNT == 8
    return (Wide){floats[slots[0]], floats[slots[1]], floats[slots[2]], floats[slots[3]],
                  floats[slots[4]], floats[slots[5]], floats[slots[6]], floats[slots[7]]};
#else
    return (Wide){floats[slots[0]], floats[slots[1]], floats[slots[2]], floats[slots[3]]};
#endif
}

WIDE_INLINE WideVec read_run(Slots slots, int first) {
    if (!slots.listed)
        return read_slots(slots.loom, first);
    const int *list = &slots.lists[first];
    return (WideVec){read_listed(slots.loom.x, list), read_listed(slots.loom.y, list),
                     read_listed(slots.loom.z, list)};
}

/* `read` is what read_run gave. */
WIDE_INLINE void take_from_run(Slots slots, int first, WideVec read, WideVec change, Wide share) {
    WideVec left =
        wide_sub(slots.listed ? read : read_run(slots, first), wide_scale(change, share));
    if (!slots.listed)
        write_slots(slots.loom, first, left);
    for (int lane = 0; slots.listed && lane < WIDE_COUNT; lane++) {
        int slot = slots.lists[first + lane];
        slots.loom.x[slot] = left.x[lane];
        slots.loom.y[slot] = left.y[lane];
        slots.loom.z[slot] = left.z[lane];
    }
}

WIDE_INLINE void find_places(Loom loom, int slot, Packed *points, Packed **places) {
    for (int lane = 0; lane < WIDE_COUNT; lane++)
        places[lane] = &points[loom.particles[slot + lane]];
}

WIDE_INLINE WideVec gather(Loom loom, int slot, Packed *points) {
    Packed *places[WIDE_COUNT];
    find_places(loom, slot, points, places);
    return wide_gather(places, 0).v;
}

WIDE_INLINE void scatter(Loom loom, int slot, Packed *points, WideVec value) {
    Packed *places[WIDE_COUNT];
    find_places(loom, slot, points, places);
    wide_scatter(places, 0, value, (Wide){0});
}

WIDE_INLINE WideVec without_negative_zero(WideVec value) {
    return wide_add(value, (WideVec){0});
}

WIDE_INLINE void bend(const HingeRun *run, Slots slots) {
    for (int lane = 0; lane < RUN_LANES; lane += WIDE_COUNT) {
        WideVec corners[4], sum = {0};
        for (int k = 0; k < 4; k++)
            corners[k] = read_run(slots, run->corners[k] + lane);
        for (int k = 1; k < 4; k++) {
            WideVec side =
                wide_scale(wide_sub(corners[k], corners[0]), wide_read(&run->weights[k - 1][lane]));
            sum = k == 1 ? side : wide_add(sum, side);
        }
        for (int k = 0; k < 4; k++)
            take_from_run(slots, run->corners[k] + lane, corners[k], sum,
                          wide_read(&run->shares[k][lane]));
    }
}

/* Half of them in each substep. */
static void bend_hinges(const Threads *threads, Loom loom, int substep) {
    Runs layout = threads->hinge_layout;
    int half = layout.plain_count / 2, end = substep % 2 ? layout.plain_count : half;
    for (int i = substep % 2 ? half : 0; i < end; i++)
        bend(&threads->hinges[i], (Slots){loom});
    for (int i = layout.plain_count + substep % 2; i < layout.count; i += 2)
        bend(&threads->hinges[i], (Slots){loom, layout.lists, true});
}

typedef enum { PULL_AND_PUSH, ONLY_PULL, DAMP } Action;

/* Jakobsen's (l² - r²) / (l² + r²) is the strain to first order, and takes no square root. To damp,
 * the loom holds velocities. Tells whether any link was strained. */
WIDE_INLINE bool work_run(const LinkRun *run, Slots slots, Action action, float damping) {
    unsigned strained = 0;
    for (int lane = 0; lane < RUN_LANES; lane += WIDE_COUNT) {
        WideVec from = read_run(slots, run->from + lane), to = read_run(slots, run->to + lane);
        WideVec span = wide_sub(to, from);
        Wide square = wide_dot(span, span), rest = wide_read(&run->rest_squared[lane]);
        Wide strain = action == DAMP ? wide_all(damping) : (square - rest) / (square + rest);
        if (action == ONLY_PULL)
            strain = wide_max(strain, (Wide){0});
        Wide forth = strain * wide_read(&run->from_shares[lane]);
        Wide back = strain * wide_read(&run->to_shares[lane]);
        take_from_run(slots, run->from + lane, from, span, -forth);
        take_from_run(slots, run->to + lane, to, span, back);
        strained |= wide_bits(forth + back > STRAINED);
    }
    return strained;
}

WIDE_INLINE bool work(Links links, int index, Loom loom, Action action, float damping) {
    if (index < links.layout.plain_count)
        return work_run(&links.runs[index], (Slots){loom}, action, damping);
    return work_run(&links.runs[index], (Slots){loom, links.layout.lists, true}, action, damping);
}

static void pull_links(const Threads *threads, Loom loom) {
    Links cords = threads->cords, edges = threads->edges;
    for (int i = 0; i < cords.layout.count; i++)
        work(cords, i, loom, ONLY_PULL, 0);
    int *strained = threads->strained, strained_count = 0;
    for (int i = 0; i < edges.layout.count; i++) {
        strained[strained_count] = i;
        strained_count += work(edges, i, loom, PULL_AND_PUSH, 0);
    }
    int passes = STRAINED_WORK * edges.layout.count / (strained_count + 1);
    for (int pass = 0; pass < passes && pass < STRAINED_PASSES; pass++)
        for (int i = 0; i < strained_count; i++)
            work(edges, strained[i], loom, PULL_AND_PUSH, 0);
}

void WIDE_NAME(threads_pull)(const Threads *threads, const Loom *loom, Packed *at, int substep) {
    Loom own = *loom;
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT)
        write_slots(own, slot, without_negative_zero(gather(own, slot, at)));
    bend_hinges(threads, own, substep);
    pull_links(threads, own);
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT)
        scatter(own, slot, at, read_slots(own, slot));
}

void WIDE_NAME(threads_damp)(const Threads *threads, const Loom *loom, Packed *at, Packed *before) {
    Loom own = *loom;
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT) {
        WideVec move = wide_sub(gather(own, slot, at), gather(own, slot, before));
        write_slots(own, slot, without_negative_zero(move));
    }
    Links edges = threads->edges;
    for (int i = 0; i < edges.layout.count; i++)
        work(edges, i, own, DAMP, threads->damping);
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT)
        scatter(own, slot, before, wide_sub(gather(own, slot, at), read_slots(own, slot)));
}
