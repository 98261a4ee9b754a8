/* Runs a scene: a list of commands from one gm, with no network and no clock. docs/table.md
 * describes the file. */
#pragma once

#include <cJSON.h>

#include "buffer.h"
#include "dice_bag.h"
#include "problem.h"

/* Writes {results, objects, hash}. A refusal names the step, and `out` is then of no use. */
bool scene_run(const DiceBag *bag, cJSON *scene, Buffer *out, Problem *problem);
