/* Where two faces overlap as seen along an axis. */
#pragma once

#include "manifold.h"
#include "separation.h"

/* Finds the corners of the overlap, as points of the first hull in its own coordinates, with the
 * gap at each. Gives the least of those gaps. */
STEP_LOCAL float clip_faces(const HullPair *pair, const Axis *axis, Candidates *found);
