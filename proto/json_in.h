/* The one place that parses JSON. It refuses what cJSON alone would let through or misread. */
#pragma once

#include <cJSON.h>
#include <stddef.h>

#include "problem.h"

#define JSON_MAX_DEPTH 32

/* A tree to cJSON_Delete(), or NULL and a PROBLEM_BAD_REQUEST. A byte-order mark is skipped.
 * Every string in the tree is valid UTF-8 and whole, and every number is finite. */
cJSON *json_parse(const char *text, size_t size, Problem *problem);
