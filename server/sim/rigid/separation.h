/* The axis along which two hulls are farthest apart, or overlap least. Everything here is in the
 * first hull's coordinates, and axes point from it to the second. */
#pragma once

#include "tuning.h"

typedef struct {
    const Hull *a, *b;
    PackedMatrix rotation, back; /* of b, and the inverse */
    Packed position;
} HullPair;

/* A direction, the gap along it, and on each hull the face that meets the other there. */
typedef struct {
    Packed direction;
    float gap;
    int face_a, face_b;
    bool b_leads; /* b's face is the one more square to the direction */
} Axis;

/* The best of the faces' normals. Only the leading face is filled in. */
STEP_LOCAL Axis separation_by_faces(const HullPair *pair);

/* Replaces `axis` if a direction parts them more. Far apart, a face's normal can point well wide of
 * the other hull. */
STEP_LOCAL void separation_try_direction(const HullPair *pair, Packed direction, Axis *axis);

/* Fills in the face that does not lead. True if its nearest corner is over the one that does. */
STEP_LOCAL bool separation_find_opposing_face(const HullPair *pair, Axis *axis);

/* Each replaces `axis` if a pair of edges gives a clearly better one: of the edges around its two
 * faces, or of all. */
STEP_LOCAL bool separation_by_near_edges(const HullPair *pair, Axis *axis);
STEP_LOCAL bool separation_by_all_edges(const HullPair *pair, Axis *axis);
