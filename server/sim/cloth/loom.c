#include "loom.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"

/* A particle further than this share of a cell from a crossing of threads was made by a cut. */
#define OFF_THREAD 0.01f

/* Between the three arrays, so that their like slots do not compete for one set of the cache. */
#define STAGGER_FLOATS 88

/* With fewer knots than this, a run is slower than gathering them. */
#define LEAST_KNOTS 3

/* For a listed run's spare lanes. */
#define SPARE_SLOT (-1)

#define COLOURS 64
#define NONE (-1)

typedef struct {
    int along[2];
} Crossing;

static bool find_crossing(const Sheet *sheet, int particle, Crossing *crossing) {
    Vec2 rest = sheet->particles[particle].rest, cell = sheet->weave.cell;
    float u = rest.x / cell.x, v = rest.y / cell.y;
    if (!(u >= 0 && v >= 0 && u < CLOTH_MAX_PARTICLES && v < CLOTH_MAX_PARTICLES))
        return false;
    *crossing = (Crossing){{(int)(u + 0.5f), (int)(v + 0.5f)}};
    return fabsf(u - (float)crossing->along[0]) < OFF_THREAD &&
           fabsf(v - (float)crossing->along[1]) < OFF_THREAD;
}

typedef struct {
    Crossing first;
    int axis;         /* along which one band follows another */
    int depth, width; /* of a band, in threads */
} Bands;

/* A band's depth is even, since diagonals alternate. */
static Bands choose_bands(const Sheet *sheet) {
    Crossing low = {{INT_MAX, INT_MAX}}, high = {0}, each;
    for (int i = 0; i < sheet->particle_count; i++) {
        for (int k = 0; k < 2 && find_crossing(sheet, i, &each); k++) {
            low.along[k] = each.along[k] < low.along[k] ? each.along[k] : low.along[k];
            high.along[k] = each.along[k] > high.along[k] ? each.along[k] : high.along[k];
        }
    }
    if (low.along[0] == INT_MAX)
        return (Bands){0};
    Bands ways[2];
    for (int k = 0; k < 2; k++)
        ways[k] = (Bands){low, k, ((high.along[k] - low.along[k]) / (2 * RUN_LANES) + 1) * 2,
                          high.along[!k] - low.along[!k] + 1};
    Bands best = ways[ways[1].depth * ways[1].width <= ways[0].depth * ways[0].width];
    return best.depth * best.width <= CLOTH_MAX_PARTICLES ? best : (Bands){0};
}

/* Gives slots to those at crossings, one to each, and then to the rest. */
static void give_slots(Loom *loom, const Sheet *sheet) {
    Bands bands = choose_bands(sheet);
    int place_count = bands.depth * bands.width;
    uint8_t *lanes_taken = ALLOC(uint8_t, place_count);
    for (int i = 0; i < sheet->particle_count; i++) {
        Crossing at;
        loom->slots[i] = NONE;
        if (place_count == 0 || !find_crossing(sheet, i, &at))
            continue;
        int down = at.along[bands.axis] - bands.first.along[bands.axis];
        int across = at.along[!bands.axis] - bands.first.along[!bands.axis];
        int place = down % bands.depth * bands.width + across, lane = down / bands.depth;
        if (!(lanes_taken[place] >> lane & 1))
            loom->slots[i] = place * RUN_LANES + lane;
        lanes_taken[place] |= 1 << lane;
    }
    int *firsts = ALLOC(int, place_count), count = 0;
    for (int place = 0; place < place_count; place++) {
        firsts[place] = count;
        count += lanes_taken[place] ? RUN_LANES : 0;
    }
    for (int *slot = loom->slots; slot < loom->slots + sheet->particle_count; slot++)
        *slot = *slot == NONE ? count++ : firsts[*slot / RUN_LANES] + *slot % RUN_LANES;
    loom->slot_count = (count + RUN_LANES - 1) / RUN_LANES * RUN_LANES;
    free(firsts);
    free(lanes_taken);
}

Loom loom_lay_out(const Sheet *sheet) {
    Loom loom = {.slots = ALLOC(int, sheet->particle_count)};
    give_slots(&loom, sheet);
    loom.particles = ALLOC(uint16_t, loom.slot_count);
    for (int slot = 0; slot < loom.slot_count; slot++)
        loom.particles[slot] = (uint16_t)sheet->particle_count;
    for (int i = 0; i < sheet->particle_count; i++)
        loom.particles[loom.slots[i]] = (uint16_t)i;
    int stride = loom.slot_count + STAGGER_FLOATS;
    size_t size = 3 * sizeof(float) * stride;
    float *floats = alloc_checked(aligned_alloc(RUN_LANES * sizeof(float), size));
    memset(floats, 0, size);
    loom.x = floats + RUN_LANES;
    loom.y = loom.x + stride;
    loom.z = loom.y + stride;
    return loom;
}

void loom_finish(Loom *loom) {
    free(loom->x - RUN_LANES);
    free(loom->particles);
    free(loom->slots);
}

typedef struct {
    int firsts[KNOT_PARTICLES];
    unsigned lanes;
    int next; /* of the runs whose first particles are in the same group of slots */
    int order;
} Run;

/* The lanes whose knots would share a particle with one in `lane`. */
static unsigned rivals_of(const Run *run, int lane) {
    unsigned rivals = 0;
    for (int j = 0; j < KNOT_PARTICLES; j++) {
        for (int k = 0; k < KNOT_PARTICLES; k++) {
            int other = lane + run->firsts[j] - run->firsts[k];
            rivals |= other >= 0 && other < RUN_LANES ? 1u << other : 0;
        }
    }
    return rivals;
}

/* The first colour that none of these has, which they then all have; or COLOURS. */
static int take_colour(uint64_t *const taken[KNOT_PARTICLES]) {
    uint64_t open = ~(*taken[0] | *taken[1] | *taken[2] | *taken[3]);
    for (int k = 0; k < KNOT_PARTICLES; k++)
        *taken[k] |= open & -open;
    return open ? take_lowest_bit(&open) : COLOURS;
}

/* Numbers the runs that are full enough, and gives how many. The others' order is NONE. */
static int order_by_colour(const Loom *loom, Run *runs, int count) {
    uint64_t *taken = ALLOC(uint64_t, loom->slot_count / RUN_LANES + 1);
    int firsts[COLOURS + 2] = {0};
    for (Run *run = runs; run < runs + count; run++) {
        uint64_t *groups[KNOT_PARTICLES];
        for (int k = 0; k < KNOT_PARTICLES; k++)
            groups[k] = &taken[(run->firsts[k] + RUN_LANES / 2) / RUN_LANES];
        run->order = __builtin_popcount(run->lanes) < LEAST_KNOTS ? NONE : take_colour(groups);
        firsts[run->order + 1] += run->order != NONE;
    }
    for (int colour = 0; colour <= COLOURS; colour++)
        firsts[colour + 1] += firsts[colour];
    for (Run *run = runs; run < runs + count; run++)
        if (run->order != NONE)
            run->order = firsts[run->order]++;
    free(taken);
    return firsts[COLOURS + 1];
}

/* Gives runs to the knots that have none. One that finds no colour gets a run to itself. */
static void list_the_rest(const Loom *loom, Knot *knots, int count, Runs *runs) {
    uint64_t *taken = ALLOC(uint64_t, loom->slot_count);
    int open_runs[COLOURS + 1] = {0}, filled[COLOURS + 1] = {0};
    size_t capacity = 0, listed = 0;
    for (Knot *knot = knots; knot < knots + count; knot++) {
        if (knot->run != NONE)
            continue;
        uint64_t *own[KNOT_PARTICLES];
        for (int k = 0; k < KNOT_PARTICLES; k++)
            own[k] = &taken[loom->slots[knot->particles[k]]];
        int colour = take_colour(own);
        knot->lane = colour == COLOURS ? 0 : filled[colour]++ % RUN_LANES;
        if (knot->lane == 0)
            open_runs[colour] = runs->count++;
        for (int i = 0; knot->lane == 0 && i < KNOT_PARTICLES * RUN_LANES; i++)
            APPEND(runs->lists, listed, capacity, SPARE_SLOT);
        knot->run = open_runs[colour];
        for (int k = 0; k < KNOT_PARTICLES; k++) {
            knot->firsts[k] = ((knot->run - runs->plain_count) * KNOT_PARTICLES + k) * RUN_LANES;
            runs->lists[knot->firsts[k] + knot->lane] = loom->slots[knot->particles[k]];
        }
    }
    free(taken);
}

Runs loom_find_runs(const Loom *loom, Knot *knots, int count) {
    /* Run 0 is none. */
    Run *runs = ALLOC(Run, count + 1);
    int *heads = ALLOC(int, loom->slot_count / RUN_LANES), run_count = 0;
    for (Knot *knot = knots; knot < knots + count; knot++) {
        int slot = loom->slots[knot->particles[0]], *head = &heads[slot / RUN_LANES];
        Run fresh = {.next = *head};
        knot->lane = slot % RUN_LANES;
        for (int k = 0; k < KNOT_PARTICLES; k++)
            knot->firsts[k] = fresh.firsts[k] = loom->slots[knot->particles[k]] - knot->lane;
        unsigned rivals = rivals_of(&fresh, knot->lane);
        for (knot->run = *head; knot->run; knot->run = runs[knot->run].next)
            if (memcmp(runs[knot->run].firsts, fresh.firsts, sizeof fresh.firsts) == 0 &&
                !(runs[knot->run].lanes & rivals))
                break;
        if (!knot->run) {
            *head = knot->run = ++run_count;
            runs[knot->run] = fresh;
        }
        runs[knot->run].lanes |= 1u << knot->lane;
    }
    int plain_count = order_by_colour(loom, runs + 1, run_count);
    for (Knot *knot = knots; knot < knots + count; knot++)
        knot->run = runs[knot->run].order;
    free(heads);
    free(runs);
    Runs found = {plain_count, plain_count};
    list_the_rest(loom, knots, count, &found);
    return found;
}
