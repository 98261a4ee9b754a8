/* Synthesises one sound: a die striking something, or the chime. */
#pragma once

typedef enum { STRUCK_FELT, STRUCK_WOOD, STRUCK_DIE, STRUCK_COUNT } Struck;
