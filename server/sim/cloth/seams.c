#include "seams.h"

#include <stdlib.h>

#include "alloc.h"

static int find_twin(const Seams *seams, const Sheet *sheet, int side) {
    int from = corner_particle(sheet, side), to = corner_particle(sheet, corner_next(side));
    for (int i = seams->firsts[to]; i < seams->firsts[to + 1]; i++)
        if (corner_particle(sheet, corner_next(seams->corners[i])) == from)
            return seams->corners[i];
    return NO_SIDE;
}

Seams seams_find(const Sheet *sheet) {
    int count = 3 * sheet->triangle_count;
    Seams seams = {ALLOC(int, count), ALLOC(int, count), ALLOC(int, sheet->particle_count + 1)};
    for (int corner = 0; corner < count; corner++)
        seams.firsts[corner_particle(sheet, corner)]++;
    for (int i = 0; i < sheet->particle_count; i++)
        seams.firsts[i + 1] += seams.firsts[i];
    for (int corner = count - 1; corner >= 0; corner--)
        seams.corners[--seams.firsts[corner_particle(sheet, corner)]] = corner;
    for (int side = 0; side < count; side++)
        seams.twins[side] = find_twin(&seams, sheet, side);
    return seams;
}

void seams_finish(Seams *seams) {
    free(seams->twins);
    free(seams->corners);
    free(seams->firsts);
}
