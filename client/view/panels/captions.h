/* Text that sits on the 3D world: names, results, and what each die shows. */
#pragma once

#include "desk.h"

/* Kept free above the dice for the result. */
#define RESULT_HEIGHT 64.0f

/* `stage` is the part of the window that the panels leave free. */
void captions_pass(Desk *desk, Rect stage);
