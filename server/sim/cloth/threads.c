#include "threads.h"

#include <stdlib.h>

#include "alloc.h"
#include "cloth_tuning.h"

/* Woven cloth gives along its bias: the share of a diagonal's error that one pass undoes. */
#define BIAS_STIFFNESS 0.25f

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

#define NO_PARTICLE (-1)

typedef struct {
    Knot *knots;
    int count;
    size_t capacity;
} Knots;

/* What threads are spun for. */
typedef struct {
    const Sheet *sheet;
    const Seams *seams;
    const Loom *loom;
    const float *lightness;
} Spinning;

static void add_link(Knots *list, int from, int to) {
    uint16_t a = (uint16_t)from, b = (uint16_t)to;
    APPEND(list->knots, list->count, list->capacity, (Knot){{a, b, a, b}});
}

/* Frees the list. */
static Links pack_links(const Spinning *spinning, Knots *list) {
    const Sheet *sheet = spinning->sheet;
    const float *lightness = spinning->lightness;
    Runs layout = loom_find_runs(spinning->loom, list->knots, list->count);
    Links links = {ALLOC(LinkRun, layout.count), layout};
    for (int i = 0; i < layout.count * RUN_LANES; i++)
        links.runs[i / RUN_LANES].rest_squared[i % RUN_LANES] = 1;
    for (int i = 0; i < list->count; i++) {
        Knot knot = list->knots[i];
        int from = knot.particles[0], to = knot.particles[1];
        Vec2 a = sheet->particles[from].rest, b = sheet->particles[to].rest;
        Vec2 cell = sheet->weave.cell;
        bool bias = fabsf(a.x - b.x) > cell.x / 2 && fabsf(a.y - b.y) > cell.y / 2;
        double rest = rest_distance(a, b);
        float both = lightness[from] + lightness[to];
        float scale = both > 0 ? (bias ? BIAS_STIFFNESS : 1) / both : 0;
        LinkRun *run = &links.runs[knot.run];
        run->from = knot.firsts[0];
        run->to = knot.firsts[1];
        run->rest_squared[knot.lane] = (float)(rest * rest);
        run->from_shares[knot.lane] = lightness[from] * scale;
        run->to_shares[knot.lane] = lightness[to] * scale;
    }
    free(list->knots);
    return links;
}

static Links spin_edges(const Spinning *spinning) {
    const Sheet *sheet = spinning->sheet;
    Knots list = {0};
    for (int side = 0; side < 3 * sheet->triangle_count; side++)
        if (side_leads(spinning->seams, side))
            add_link(&list, corner_particle(sheet, side),
                     corner_particle(sheet, corner_next(side)));
    return pack_links(spinning, &list);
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

static Links spin_cords(const Spinning *spinning) {
    const Sheet *sheet = spinning->sheet;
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
                add_link(&list, from, to);
        }
        free(next);
    }
    return pack_links(spinning, &list);
}

/* Cloth that is flat at rest and does not stretch has a bending energy that is linear in this way:
 * Bergou and others, "A Quadratic Bending Model for Inextensible Surfaces", 2006. The first two
 * corners are the shared edge's. */
static void make_hinge(const Spinning *spinning, Knot knot, HingeRun *run) {
    const Sheet *sheet = spinning->sheet;
    const float *lightness = spinning->lightness;
    const uint16_t *corners = knot.particles;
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
    for (int k = 0; k < 4; k++) {
        run->corners[k] = knot.firsts[k];
        run->shares[k][knot.lane] = (float)(lightness[corners[k]] * weights[k] / give);
        if (k > 0)
            run->weights[k - 1][knot.lane] = (float)weights[k];
    }
}

Threads threads_spin(const Sheet *sheet, const Seams *seams, const Loom *loom,
                     const float *lightness) {
    Spinning spinning = {sheet, seams, loom, lightness};
    Knots list = {0};
    for (int side = 0; side < 3 * sheet->triangle_count; side++) {
        int twin = seams->twins[side];
        if (twin > side)
            APPEND(list.knots, list.count, list.capacity,
                   (Knot){{corner_particle(sheet, side), corner_particle(sheet, twin),
                           corner_particle(sheet, corner_previous(side)),
                           corner_particle(sheet, corner_previous(twin))}});
    }
    Runs layout = loom_find_runs(loom, list.knots, list.count);
    Threads threads = {spin_edges(&spinning), spin_cords(&spinning), ALLOC(HingeRun, layout.count),
                       layout};
    threads.strained = ALLOC(int, threads.edges.layout.count);
    Vec2 cell = sheet->weave.cell;
    threads.damping = float_min(VISCOSITY * STEP_SECONDS / (cell.x * cell.y), 1);
    for (int i = 0; i < list.count; i++)
        make_hinge(&spinning, list.knots[i], &threads.hinges[list.knots[i].run]);
    free(list.knots);
    return threads;
}

void threads_finish(Threads *threads) {
    free(threads->edges.runs);
    free(threads->cords.runs);
    free(threads->hinges);
    free(threads->edges.layout.lists);
    free(threads->cords.layout.lists);
    free(threads->hinge_layout.lists);
    free(threads->strained);
    *threads = (Threads){0};
}
