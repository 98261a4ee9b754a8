/* A run is solved a vector at a time, in one piece or two. Its stretches of slots may overlap, so
 * each is read again as it is changed. A lane with no share then adds a zero, which changes no bit
 * since the loom holds no negative zero. */
#include "threads.h"

/* Edges stretched by this share get up to this many more passes, while that at most trebles the
 * work: over a knob that bears a whole cloth, for one. */
#define STRAINED 0.03f
#define STRAINED_PASSES 6
#define STRAINED_WORK 2

#define FOR_EACH_PIECE(lane) for (int lane = 0; (lane) < RUN_LANES; (lane) += WIDE_COUNT)

WIDE_INLINE WideVec read_slots(Loom loom, int slot) {
    return (WideVec){wide_load(&loom.x[slot]), wide_load(&loom.y[slot]), wide_load(&loom.z[slot])};
}

WIDE_INLINE void write_slots(Loom loom, int slot, WideVec value) {
    wide_store(&loom.x[slot], value.x);
    wide_store(&loom.y[slot], value.y);
    wide_store(&loom.z[slot], value.z);
}

WIDE_INLINE void add_to_slots(Loom loom, int slot, WideVec change, Wide share) {
    write_slots(loom, slot, wide_add(read_slots(loom, slot), wide_scale(change, share)));
}

WIDE_INLINE void take_from_slots(Loom loom, int slot, WideVec change, Wide share) {
    write_slots(loom, slot, wide_sub(read_slots(loom, slot), wide_scale(change, share)));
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

WIDE_INLINE void bend(const HingeRun *run, Loom loom) {
    FOR_EACH_PIECE (lane) {
        WideVec first = read_slots(loom, run->corners[0] + lane), sum = {0};
        for (int k = 1; k < 4; k++) {
            WideVec side = wide_sub(read_slots(loom, run->corners[k] + lane), first);
            side = wide_scale(side, wide_read(&run->weights[k - 1][lane]));
            sum = k == 1 ? side : wide_add(sum, side);
        }
        for (int k = 0; k < 4; k++)
            take_from_slots(loom, run->corners[k] + lane, sum, wide_read(&run->shares[k][lane]));
    }
}

/* Jakobsen's (l² - r²) / (l² + r²) is the strain to first order, and takes no square root. Tells
 * whether any link was strained. */
WIDE_INLINE bool pull(const LinkRun *run, Loom loom, bool only_pull) {
    unsigned strained = 0;
    FOR_EACH_PIECE (lane) {
        int from = run->from + lane, to = run->to + lane;
        WideVec span = wide_sub(read_slots(loom, to), read_slots(loom, from));
        Wide square = wide_dot(span, span), rest = wide_read(&run->rest_squared[lane]);
        Wide strain = (square - rest) / (square + rest);
        if (only_pull)
            strain = wide_max(strain, (Wide){0});
        Wide forth = strain * wide_read(&run->from_shares[lane]);
        Wide back = strain * wide_read(&run->to_shares[lane]);
        add_to_slots(loom, from, span, forth);
        take_from_slots(loom, to, span, back);
        strained |= wide_bits(forth + back > STRAINED);
    }
    return strained;
}

static void pull_links(const Threads *threads, Loom loom) {
    Links cords = threads->cords, edges = threads->edges;
    for (int i = 0; i < cords.count; i++)
        pull(&cords.runs[i], loom, true);
    int *strained = threads->strained, strained_count = 0;
    for (int i = 0; i < edges.count; i++) {
        strained[strained_count] = i;
        strained_count += pull(&edges.runs[i], loom, false);
    }
    int passes = STRAINED_WORK * edges.count / (strained_count + 1);
    for (int pass = 0; pass < passes && pass < STRAINED_PASSES; pass++)
        for (int i = 0; i < strained_count; i++)
            pull(&edges.runs[strained[i]], loom, false);
}

void WIDE_NAME(threads_pull)(const Threads *threads, const Loom *loom, Packed *at, int substep) {
    Loom own = *loom;
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT)
        write_slots(own, slot, without_negative_zero(gather(own, slot, at)));
    int half = threads->hinge_count / 2;
    const HingeRun *end = threads->hinges + (substep % 2 ? threads->hinge_count : half);
    for (const HingeRun *run = threads->hinges + (substep % 2 ? half : 0); run < end; run++)
        bend(run, own);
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
    Wide damping = wide_all(threads->damping);
    const LinkRun *end = threads->edges.runs + threads->edges.count;
    for (const LinkRun *run = threads->edges.runs; run < end; run++) {
        FOR_EACH_PIECE (lane) {
            int from = run->from + lane, to = run->to + lane;
            WideVec apart = wide_sub(read_slots(own, to), read_slots(own, from));
            add_to_slots(own, from, apart, wide_read(&run->from_shares[lane]) * damping);
            take_from_slots(own, to, apart, wide_read(&run->to_shares[lane]) * damping);
        }
    }
    for (int slot = 0; slot < own.slot_count; slot += WIDE_COUNT)
        scatter(own, slot, before, wide_sub(gather(own, slot, at), read_slots(own, slot)));
}
