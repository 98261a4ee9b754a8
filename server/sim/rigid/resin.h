/* What dice are cast in, in a tray and on the table: slippery and lively. */
#pragma once

#include "world.h"

#define DIE_DENSITY 1200.0f /* kg/m³ */
#define DIE_MATERIAL ((Material){.friction = 0.2f, .restitution = 0.6f})
