#include "pieces.h"

#include <stdlib.h>

#include "alloc.h"

#define UNSEEN (-1)

typedef struct {
    const Sheet *whole;
    const int *twins;
    int *copies;    /* for each corner, its particle in its piece */
    bool *reached;  /* for each triangle */
    bool *copied;   /* for each particle */
    int *triangles; /* of the piece in hand */
} Parting;

static int flood(Parting *parting, int first) {
    int count = 0;
    parting->triangles[count++] = first;
    parting->reached[first] = true;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            int twin = parting->twins[3 * parting->triangles[i] + k];
            if (twin != NO_SIDE && !parting->reached[twin / 3]) {
                parting->reached[twin / 3] = true;
                parting->triangles[count++] = twin / 3;
            }
        }
    }
    return count;
}

/* Gives one copy to every corner that can be reached by turning about the particle, either way. */
static void mark_fan(Parting *parting, int corner, int copy) {
    for (int at = corner; at != NO_SIDE && parting->copies[at] == UNSEEN;) {
        parting->copies[at] = copy;
        at = parting->twins[corner_previous(at)];
    }
    for (int twin = parting->twins[corner];
         twin != NO_SIDE && parting->copies[corner_next(twin)] == UNSEEN;
         twin = parting->twins[corner_next(twin)])
        parting->copies[corner_next(twin)] = copy;
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

/* Triangles keep their order, so that neighbours stay close in memory and on the wire. */
static Sheet take_piece(Parting *parting, int first) {
    Sheet piece = {.weave = parting->whole->weave, .triangle_count = flood(parting, first)};
    qsort(parting->triangles, piece.triangle_count, sizeof(int), compare_ints);
    piece.triangles = ALLOC(SheetTriangle, piece.triangle_count);
    size_t capacity = 0;
    for (int i = 0; i < 3 * piece.triangle_count; i++) {
        int corner = 3 * parting->triangles[i / 3] + i % 3;
        if (parting->copies[corner] == UNSEEN) {
            int original = corner_particle(parting->whole, corner);
            Particle particle = parting->whole->particles[original];
            particle.pinned &= !parting->copied[original];
            parting->copied[original] = true;
            mark_fan(parting, corner, piece.particle_count);
            APPEND(piece.particles, piece.particle_count, capacity, particle);
        }
        piece.triangles[i / 3].corners[i % 3] = (uint16_t)parting->copies[corner];
    }
    return piece;
}

Pieces pieces_of(const Sheet *sheet, const Seams *seams) {
    int count = sheet->triangle_count;
    Parting parting = {sheet,
                       seams->twins,
                       ALLOC(int, 3 * count),
                       ALLOC(bool, count),
                       ALLOC(bool, sheet->particle_count),
                       ALLOC(int, count)};
    for (int corner = 0; corner < 3 * count; corner++)
        parting.copies[corner] = UNSEEN;
    Pieces pieces = {0};
    size_t capacity = 0;
    for (int first = 0; first < count; first++)
        if (!parting.reached[first])
            APPEND(pieces.sheets, pieces.count, capacity, take_piece(&parting, first));
    free(parting.copies);
    free(parting.reached);
    free(parting.copied);
    free(parting.triangles);
    return pieces;
}

int pieces_particle_count(const Pieces *pieces) {
    int count = 0;
    for (size_t i = 0; i < pieces->count; i++)
        count += pieces->sheets[i].particle_count;
    return count;
}

void pieces_finish(Pieces *pieces) {
    for (size_t i = 0; i < pieces->count; i++)
        sheet_finish(&pieces->sheets[i]);
    free(pieces->sheets);
    *pieces = (Pieces){0};
}
