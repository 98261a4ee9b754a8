/* Builds notation by clicks. The text is the only state, so clicking and typing mix freely. The
 * server alone parses notation: this reads no more than the plain terms of a sum. */
#pragma once

#include <stdbool.h>

/* `die` is as it follows a count, such as "d6"; or "" for the number added at the end. */

/* How many of a die the notation's first plain term for it has; for "", the signed number. */
int handful_count(const char *notation, const char *die);

/* The notation with that count changed by `change`, to free(). */
char *handful_change(const char *notation, const char *die, int change);

typedef enum {
    LINE_TALK,
    LINE_ROLL_COMMAND, /* "/r 2d6", as on Roll20 or Discord */
    LINE_LIKE_A_ROLL,  /* "2d6+3" and nothing else */
} LineKind;

/* What a line typed as chat seems to be. */
LineKind line_kind(const char *text);
