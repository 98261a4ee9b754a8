/* The cost of cloth for each 1/60 s while it moves, and of sending it.
 *
 *     bench_cloth [loose|hung|sphere|heap]     runs only that scene, once, at 64×64: for a profiler
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "cpu_time.h"
#include "drapery.h"
#include "figure.h"
#include "frame.h"
#include "shapes.h"

#define TICKS (2 * TICKS_PER_SECOND)
#define RUNS 3

/* The side, in particles, of the cloth that must step in this many ms. */
#define JUDGED_SIDE 64
#define JUDGED_MILLISECONDS 4

typedef enum { HANGING_LOOSELY, HANGING, ON_A_SPHERE, CRUMPLING, SCENE_COUNT } Scene;

static const struct {
    const char *word, *name;
} scenes[] = {{"loose", "hung, no self-collision"},
              {"hung", "hung by two corners"},
              {"sphere", "dropped on a sphere"},
              {"heap", "dropped on its edge"}};

static const Sheet *set_up(Drapery *drapery, Scene scene, int side) {
    int pins[] = {0, side - 1};
    SheetDef def = scene <= HANGING ? drapery_square(0.3f, side, (Vec3){0, 0.5f, 0}, pins, 2)
                                    : drapery_square(0.5f, side, (Vec3){0, 0.4f, 0}, NULL, 0);
    if (scene == ON_A_SPHERE)
        drapery_add_prop(drapery, shape_sphere((Vec3){0.2f, 0.2f, 0.2f}), (Vec3){0, 0.25f, 0},
                         true);
    if (scene == CRUMPLING)
        def.pose.rotation = UPRIGHT;
    Sheet sheet = drapery_weave(drapery, def);
    Cloth *cloth = cloth_add(
        drapery->cloth, &(ClothDef){&sheet, .passes_through_itself = scene == HANGING_LOOSELY});
    sheet_finish(&sheet);
    return cloth_sheet(cloth);
}

typedef struct {
    double stepping, encoding; /* ms a tick */
    double bytes;              /* a particle a tick */
    double stretch;            /* the mean over the ticks */
} Cost;

static Cost run(Scene scene, int side) {
    Drapery *drapery = drapery_create();
    const Sheet *sheet = set_up(drapery, scene, side);
    FrameEncoder *encoder = frame_encoder_create(CHANNEL_TABLE);
    Vec3 *positions = ALLOC(Vec3, sheet->particle_count);
    FrameCloth cloth = {1, (size_t)sheet->particle_count, positions};
    Buffer frames = {0};
    Cost sum = {0};
    int ticks = 0;
    for (; ticks < TICKS && cloth_world_awake_count(drapery->cloth) > 0; ticks++) {
        double start = cpu_microseconds() / 1000;
        drapery_run(drapery, 1.0f / TICKS_PER_SECOND);
        double stepped = cpu_microseconds() / 1000;
        for (int i = 0; i < sheet->particle_count; i++)
            positions[i] = sheet->particles[i].position;
        frame_encode_with_cloth(encoder, &(Frame){.cloth_count = 1, .cloths = &cloth}, &frames);
        sum.encoding += cpu_microseconds() / 1000 - stepped;
        sum.stepping += stepped - start;
        sum.stretch += drapery_mean_stretch(sheet);
    }
    Cost mean = {sum.stepping / ticks, sum.encoding / ticks,
                 (double)frames.size / ticks / sheet->particle_count, sum.stretch / ticks};
    buffer_finish(&frames);
    free(positions);
    frame_encoder_destroy(encoder);
    drapery_destroy(drapery);
    return mean;
}

static double measure(Scene scene, int side, int runs) {
    Cost best = run(scene, side);
    for (int again = 1; again < runs; again++) {
        Cost cost = run(scene, side);
        best = cost.stepping < best.stepping ? cost : best;
    }
    int count = side * side;
    printf("%-24s %9d %8.2f %12.0f %7.2f%% %10.2f %14.2f\n", scenes[scene].name, count,
           best.stepping, 1e6 * best.stepping / count, 100 * best.stretch, best.encoding,
           best.bytes);
    return best.stepping;
}

int main(int argc, char **argv) {
    printf("%-24s %9s %8s %12s %8s %10s %14s\n", "scene", "particles", "ms/tick", "ns/particle",
           "stretch", "encode ms", "bytes/particle");
    for (Scene scene = 0; scene < SCENE_COUNT; scene++) {
        if (argc > 1) {
            if (strcmp(argv[1], scenes[scene].word) == 0)
                measure(scene, JUDGED_SIDE, 1);
            continue;
        }
        measure(scene, JUDGED_SIDE / 2, RUNS);
        double milliseconds = measure(scene, JUDGED_SIDE, RUNS);
        measure(scene, JUDGED_SIDE * 2, 1);
        char *name = alloc_format("1/60 s of a 64×64 cloth, %s", scenes[scene].name);
        if (scene != HANGING_LOOSELY)
            figure_print(name, milliseconds, AT_MOST, JUDGED_MILLISECONDS, " ms");
        free(name);
    }
    return EXIT_SUCCESS;
}
