/* A convex hull with few vertices, grown from the farthest point inward, as in Barber, Dobkin and
 * Huhdanpaa's Quickhull (1996). */
#pragma once

#include <stddef.h>

#include "polyhedron.h"

/* Any points will do: a flat or thin set is given a little thickness. Past a usual number, vertices
 * are added only while some point is over `tolerance` outside. Returns about how far outside the
 * farthest point is left. */
float convex_hull(Polyhedron *hull, const Vec3 *points, size_t count, float tolerance);
