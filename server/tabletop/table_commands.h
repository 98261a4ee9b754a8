/* The commands that have files of their own, for the list in table_commands.c. */
#pragma once

#include "tabletop.h"

extern const Field prop_add_fields[];
bool run_prop_add(Table *table, const cJSON *body, const TableActor *actor, Problem *problem);

extern const Field cut_fields[];
bool run_cut(Table *table, const cJSON *body, const TableActor *actor, Problem *problem);
