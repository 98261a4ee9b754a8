/* When a hand lets go by itself: as the connection that grabbed drops or, if there was none, once
 * it has been still for LIMIT_HAND_SECONDS. */
#pragma once

#include "task.h"

/* After the task's `grab`, `move` or `release` has been applied. */
void grips_note_gesture(const Task *task, const char *type);

void grips_drop(Room *room, Member *member);

/* Drops those whose time is up, and returns when the next one's is, or infinity. */
double grips_advance(Rooms *rooms);

/* Lets go of the rooms and members that it holds. */
void grips_finish(Rooms *rooms);
