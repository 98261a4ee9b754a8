#include "table_object.h"

#include <stdlib.h>

static int compare_id(const void *id, const void *object) {
    uint32_t wanted = *(const uint32_t *)id, found = ((const TableObject *)object)->id;
    return (wanted > found) - (wanted < found);
}

TableObject *table_object_among(TableObject *objects, size_t count, uint32_t id) {
    return count ? bsearch(&id, objects, count, sizeof *objects, compare_id) : NULL;
}
