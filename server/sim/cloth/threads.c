#include "threads.h"

#include <stdlib.h>

#include "alloc.h"
#include "cloth_tuning.h"

/* Woven cloth gives along its bias: the share of a diagonal's error that one pass undoes. */
#define BIAS_STIFFNESS 0.25f

/* Edges stretched by this share get up to this many more passes, while that at most doubles the
 * work: over a knob that bears a whole cloth, for one. */
#define STRAINED 0.03f
#define STRAINED_PASSES 6

/* A pass carries tension only from one particle to the next, so a fine cloth would hang like
 * rubber. Cords over n edges from every particle make it n² times as stiff, and go slack in folds.
 * Their length, m, and the most edges. */
#define CORD_LENGTH 0.06
#define CORD_EDGES 16

/* The overhang that bends under its own weight, in cells and between two lengths, m. Limper cloth
 * would crumple cell by cell, where it ought to fold. */
#define BENDING_CELLS 2
#define MIN_BENDING_LENGTH 0.015f
#define MAX_BENDING_LENGTH 0.03f

/* Ripples of a few centimetres die in a tenth of a second, and swings hardly notice, m²/s. */
#define VISCOSITY 0.006f

#define COLOURS 64
#define NO_PARTICLE (-1)

/* Up to four particles that one constraint moves. */
typedef struct {
    uint16_t particles[4];
    float stiffness;
} Knot;

typedef struct {
    Knot *knots;
    int count;
    size_t capacity;
} Knots;

/* Orders knots so that neighbours in the list share no particle, and can be solved at once. */
static void sort_by_colour(Knots *list, int particle_count) {
    uint64_t *taken = ALLOC(uint64_t, particle_count);
    uint8_t *colours = ALLOC(uint8_t, list->count);
    int firsts[COLOURS + 1] = {0};
    for (int i = 0; i < list->count; i++) {
        const uint16_t *p = list->knots[i].particles;
        uint64_t open = ~(taken[p[0]] | taken[p[1]] | taken[p[2]] | taken[p[3]]);
        colours[i] = (uint8_t)(open ? take_lowest_bit(&open) : i % COLOURS);
        for (int k = 0; k < 4; k++)
            taken[p[k]] |= 1ull << colours[i];
        firsts[colours[i] + 1]++;
    }
    for (int colour = 0; colour < COLOURS; colour++)
        firsts[colour + 1] += firsts[colour];
    Knot *sorted = ALLOC(Knot, list->count);
    for (int i = 0; i < list->count; i++)
        sorted[firsts[colours[i]]++] = list->knots[i];
    free(list->knots);
    list->knots = sorted;
    free(taken);
    free(colours);
}

static void add_link(Knots *list, int from, int to, float stiffness) {
    uint16_t a = (uint16_t)from, b = (uint16_t)to;
    APPEND(list->knots, list->count, list->capacity, (Knot){{a, b, a, b}, stiffness});
}

/* Frees the list. Spare lanes join particle 0 to itself, with no share. */
static Links pack_links(Knots *list, const Sheet *sheet, const float *lightness) {
    sort_by_colour(list, sheet->particle_count);
    Links links = {ALLOC(LinkGroup, LANE_GROUPS(list->count)), LANE_GROUPS(list->count)};
    for (int i = 0; i < links.count; i++)
        links.groups[i].rest_squared = lanes_all(1);
    for (int i = 0; i < list->count; i++) {
        LinkGroup *group = &links.groups[i / LANE_COUNT];
        int lane = i % LANE_COUNT;
        int from = group->from[lane] = list->knots[i].particles[0];
        int to = group->to[lane] = list->knots[i].particles[1];
        double rest = rest_distance(sheet->particles[from].rest, sheet->particles[to].rest);
        float both = lightness[from] + lightness[to];
        float scale = both > 0 ? list->knots[i].stiffness / both : 0;
        group->rest_squared[lane] = (float)(rest * rest);
        group->from_shares[lane] = lightness[from] * scale;
        group->to_shares[lane] = lightness[to] * scale;
    }
    free(list->knots);
    return links;
}

static Links spin_edges(const Sheet *sheet, const Seams *seams, const float *lightness) {
    Knots list = {0};
    Vec2 cell = sheet->weave.cell;
    for (int side = 0; side < 3 * sheet->triangle_count; side++) {
        int from = corner_particle(sheet, side), to = corner_particle(sheet, corner_next(side));
        Vec2 a = sheet->particles[from].rest, b = sheet->particles[to].rest;
        bool bias = fabsf(a.x - b.x) > cell.x / 2 && fabsf(a.y - b.y) > cell.y / 2;
        if (side_leads(seams, side))
            add_link(&list, from, to, bias ? BIAS_STIFFNESS : 1);
    }
    return pack_links(&list, sheet, lightness);
}

/* For each particle, the next one on its thread. */
static int *follow_threads(const Sheet *sheet, bool along_u) {
    int *next = ALLOC(int, sheet->particle_count);
    for (int i = 0; i < sheet->particle_count; i++)
        next[i] = NO_PARTICLE;
    for (int side = 0; side < 3 * sheet->triangle_count; side++) {
        int from = corner_particle(sheet, side), to = corner_particle(sheet, corner_next(side));
        Vec2 a = sheet->particles[from].rest, b = sheet->particles[to].rest;
        if (along_u ? a.y != b.y : a.x != b.x)
            continue;
        bool forward = along_u ? a.x < b.x : a.y < b.y;
        next[forward ? from : to] = forward ? to : from;
    }
    return next;
}

static Links spin_cords(const Sheet *sheet, const float *lightness) {
    Knots list = {0};
    for (int axis = 0; axis < 2; axis++) {
        int *next = follow_threads(sheet, axis == 0);
        for (int from = 0; from < sheet->particle_count; from++) {
            int to = from, edges = 0;
            for (; next[to] != NO_PARTICLE && edges < CORD_EDGES &&
                   rest_distance(sheet->particles[from].rest, sheet->particles[to].rest) <
                       CORD_LENGTH;
                 edges++)
                to = next[to];
            if (edges > 1)
                add_link(&list, from, to, 1);
        }
        free(next);
    }
    return pack_links(&list, sheet, lightness);
}

/* Cloth that is flat at rest and does not stretch has a bending energy that is linear in this way:
 * Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces", 2006. The first two
 * corners are the shared edge's. */
static Hinge make_hinge(const Sheet *sheet, const uint16_t *corners, const float *lightness) {
    Vec2 p[4];
    for (int k = 0; k < 4; k++)
        p[k] = sheet->particles[corners[k]].rest;
    double left = rest_area(p[0], p[1], p[2]), right = rest_area(p[1], p[0], p[3]);
    double edge = rest_distance(p[0], p[1]), to_angle = edge / (2 * left * right);
    double weights[4] = {-rest_area(p[1], p[2], p[3]) * to_angle,
                         -rest_area(p[0], p[3], p[2]) * to_angle, right * to_angle,
                         left * to_angle};
    double length = float_clamp(BENDING_CELLS * float_min(sheet->weave.cell.x, sheet->weave.cell.y),
                                MIN_BENDING_LENGTH, MAX_BENDING_LENGTH);
    double rigidity = CLOTH_DENSITY * GRAVITY * length * length * length;
    double stiffness = rigidity * edge * edge / (left + right);
    /* A hinge has every second substep, and pushes twice as hard in it. */
    double give = 1 / (2 * stiffness * SUBSTEP_SECONDS * SUBSTEP_SECONDS);
    for (int k = 0; k < 4; k++)
        give += lightness[corners[k]] * weights[k] * weights[k];
    Hinge hinge;
    for (int k = 0; k < 4; k++) {
        hinge.corners[k] = corners[k];
        hinge.weights[k] = (float)weights[k];
        hinge.shares[k] = (float)(lightness[corners[k]] * weights[k] / give);
    }
    return hinge;
}

Threads threads_spin(const Sheet *sheet, const Seams *seams, const float *lightness) {
    Knots list = {0};
    for (int side = 0; side < 3 * sheet->triangle_count; side++) {
        int twin = seams->twins[side];
        if (twin > side)
            APPEND(list.knots, list.count, list.capacity,
                   (Knot){{corner_particle(sheet, side), corner_particle(sheet, twin),
                           corner_particle(sheet, corner_previous(side)),
                           corner_particle(sheet, corner_previous(twin))}});
    }
    sort_by_colour(&list, sheet->particle_count);
    Threads threads = {spin_edges(sheet, seams, lightness), spin_cords(sheet, lightness),
                       ALLOC(Hinge, list.count), list.count};
    threads.strained = ALLOC(int, threads.edges.count);
    Vec2 cell = sheet->weave.cell;
    threads.damping = float_min(VISCOSITY * STEP_SECONDS / (cell.x * cell.y), 1);
    for (int i = 0; i < list.count; i++)
        threads.hinges[i] = make_hinge(sheet, list.knots[i].particles, lightness);
    free(list.knots);
    return threads;
}

void threads_finish(Threads *threads) {
    free(threads->edges.groups);
    free(threads->cords.groups);
    free(threads->hinges);
    free(threads->strained);
    *threads = (Threads){0};
}

void threads_bend(const Threads *threads, Point *at, int substep) {
    int half = threads->hinge_count / 2;
    const Hinge *end = threads->hinges + (substep % 2 ? threads->hinge_count : half);
    for (const Hinge *hinge = threads->hinges + (substep % 2 ? half : 0); hinge < end; hinge++) {
        Point *pa = &at[hinge->corners[0]], *pb = &at[hinge->corners[1]];
        Point *pc = &at[hinge->corners[2]], *pd = &at[hinge->corners[3]];
        Point a = *pa, b = *pb, c = *pc, d = *pd;
        Lanes weights = hinge->weights, shares = hinge->shares;
        Point bend = (b - a) * weights[1] + (c - a) * weights[2] + (d - a) * weights[3];
        *pa = a - bend * shares[0];
        *pb = b - bend * shares[1];
        *pc = c - bend * shares[2];
        *pd = d - bend * shares[3];
    }
}

/* Jakobsen's (l² - r²) / (l² + r²) is the strain to first order, and takes no square root. Gives
 * how far each link was stretched, by the share of that which it undid. */
static inline __attribute__((always_inline)) Lanes solve_group(const LinkGroup *group, Point *at,
                                                               bool pull_only) {
    Point *from[] = {&at[group->from[0]], &at[group->from[1]], &at[group->from[2]],
                     &at[group->from[3]]};
    Point *to[] = {&at[group->to[0]], &at[group->to[1]], &at[group->to[2]], &at[group->to[3]]};
    Point a = *to[0] - *from[0], b = *to[1] - *from[1];
    Point c = *to[2] - *from[2], d = *to[3] - *from[3];
    Vec3Lanes spans = points_across(a, b, c, d);
    Lanes squares = across_dot(spans, spans), rest = group->rest_squared;
    if (pull_only && !lanes_bits(squares > rest))
        return lanes_all(0);
    Lanes strain = (squares - rest) / (squares + rest);
    if (pull_only)
        strain = lanes_max(strain, lanes_all(0));
    Lanes forth = strain * group->from_shares, back = strain * group->to_shares;
    *from[0] += a * forth[0];
    *to[0] -= a * back[0];
    *from[1] += b * forth[1];
    *to[1] -= b * back[1];
    *from[2] += c * forth[2];
    *to[2] -= c * back[2];
    *from[3] += d * forth[3];
    *to[3] -= d * back[3];
    return forth + back;
}

void threads_pull(const Threads *threads, Point *at) {
    const LinkGroup *cords = threads->cords.groups, *edges = threads->edges.groups;
    for (int i = 0, count = threads->cords.count; i < count; i++)
        solve_group(&cords[i], at, true);
    int *strained = threads->strained, strained_count = 0;
    for (int i = 0, count = threads->edges.count; i < count; i++) {
        strained[strained_count] = i;
        strained_count += lanes_bits(solve_group(&edges[i], at, false) > STRAINED) != 0;
    }
    int passes = threads->edges.count / (strained_count + 1);
    for (int pass = 0; pass < passes && pass < STRAINED_PASSES; pass++)
        for (int i = 0; i < strained_count; i++)
            solve_group(&edges[strained[i]], at, false);
}

void threads_damp(const Threads *threads, const Point *at, Point *before) {
    const LinkGroup *end = threads->edges.groups + threads->edges.count;
    for (const LinkGroup *group = threads->edges.groups; group < end; group++) {
        Lanes forth = group->from_shares * threads->damping;
        Lanes back = group->to_shares * threads->damping;
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            int from = group->from[lane], to = group->to[lane];
            Point apart = (at[to] - before[to]) - (at[from] - before[from]);
            before[from] -= apart * forth[lane];
            before[to] += apart * back[lane];
        }
    }
}
