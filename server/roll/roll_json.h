/* A finished roll as the API's roll object. */
#pragma once

#include "buffer.h"
#include "throw.h"

/* Writes the members from "notation" to "warnings" into an open object, with "totals" and "void"
 * where they apply. `id_base` is added to each body's id. */
void roll_write_json(Buffer *out, const Roll *roll, uint32_t id_base);
