/* The axis along which two hulls are farthest apart, or overlap least. Everything here is in the
 * first hull's coordinates, and axes point from it to the second. */
#pragma once

#include "hull.h"

typedef struct {
    const Hull *a, *b;
    Mat3 rotation; /* of b */
    Vec3 position;
    Vec3Lanes b_vertices[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
} HullPair;

/* A direction, the gap along it, and on each hull the face that meets the other there. */
typedef struct {
    Vec3 direction;
    float gap;
    int face_a, face_b;
    bool b_leads; /* b's face is the one more square to the direction */
} Axis;

/* Fills in b_vertices from the rest. */
void hull_pair_prepare(HullPair *pair);

/* The best of the faces' normals. */
Axis separation_by_faces(const HullPair *pair);

/* Replaces `axis` if some pair of edges gives a clearly better one. */
bool separation_by_edges(const HullPair *pair, Axis *axis);
