/* Draws one entry of the log. */
#pragma once

#include "desk.h"

float log_entry_height(Desk *desk, const Entry *entry, float width);

/* True if the player asked for its roll to be replayed. */
bool log_entry_pass(Desk *desk, const Entry *entry, Rect rect);
