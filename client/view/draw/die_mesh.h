/* A die as it is drawn: its solid with the edges and corners rounded off, and its faces mapped onto
 * a sheet of labels. */
#pragma once

#include "die.h"
#include "mesh.h"

/* A label sheet is a grid of square cells, one for each face in order. */
#define SHEET_COLUMNS 5
#define SHEET_ROWS 4

typedef enum { DIE_COARSE, DIE_FINE, DIE_DETAIL_COUNT } DieDetail;

/* The flat part of a face, seen from outside. */
typedef struct {
    Vec3 origin, right, up; /* in the die's frame; `up` is the top of the label */
    int corner_count;
    Vec2 corners[DIE_MAX_CORNERS]; /* along `right` and `up`, in the order of DieFace's */
    float cell_size;               /* the side of its cell of the sheet, centred on `origin` */
} FaceFrame;

/* `face` counts from 1. */
FaceFrame die_face_frame(const DieShape *shape, int face);

/* Where a place on a face, along its frame's `right` and `up`, is on the sheet. */
Vec2 die_sheet_uv(const FaceFrame *frame, int face, Vec2 place);

/* Adds a closed surface that lies in the planes of the true faces, and nowhere outside them. The
 * rounded parts have the UV (0, 0), where every sheet is blank. */
void die_mesh_build(Mesh *mesh, const DieShape *shape, DieDetail detail);
