/* Times a cut of a lumpy ring at several sizes, and how long until its pieces have colliders. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "alloc.h"
#include "collider.h"
#include "cut.h"
#include "specimens.h"

#define PLANES 15
#define DENSITY 1200

static double cpu_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* From upright to flat, through the ring's middle. */
static Plane plane_number(int index) {
    float tilt = (float)index / (PLANES - 1);
    return (Plane){vec3_normalize((Vec3){1 - tilt, tilt, 0.3f * (1 - tilt)}), 0.001f};
}

static void measure(int triangles) {
    Mesh mesh = specimen_wreath(triangles);
    double cuts[PLANES], totals[PLANES];
    int parts = 0;
    for (int i = 0; i < PLANES; i++) {
        double start = cpu_milliseconds();
        Cut cut;
        cut_mesh(&cut, &mesh, plane_number(i));
        cuts[i] = cpu_milliseconds() - start;
        for (size_t piece = 0; piece < cut.count; piece++) {
            Solid *solid = collider_create(&cut.pieces[piece].mesh, DENSITY);
            parts += solid->part_count;
            solid_destroy(solid);
        }
        totals[i] = cpu_milliseconds() - start;
        cut_finish(&cut);
    }
    qsort(cuts, PLANES, sizeof *cuts, ascending);
    qsort(totals, PLANES, sizeof *totals, ascending);
    printf("%9u %10.2f %10.2f %14.1f %10.1f %8d\n", mesh.triangle_count, cuts[PLANES / 2],
           cuts[PLANES - 1], totals[PLANES / 2], totals[PLANES - 1], parts / PLANES);
    mesh_finish(&mesh);
}

int main(void) {
    const int sizes[] = {2500, 5000, 10000, 20000, 40000};
    printf("CPU ms: the median and the worst of %d planes\n", PLANES);
    printf("%9s %10s %10s %14s %10s %8s\n", "triangles", "cut", "worst", "with colliders", "worst",
           "parts");
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        measure(sizes[i]);
    return 0;
}
