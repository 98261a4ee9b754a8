/* Arrays of structs that begin with a uint32_t id, and are kept by rising id. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "alloc.h"

/* The index at which `id` is, or would go. */
#define PLACE_BY_ID(items, count, id) place_by_id((items), (count), sizeof *(items), (id))

/* The item with that id, or NULL. */
#define FIND_BY_ID(items, count, id) find_by_id((items), (count), sizeof *(items), (id))

/* Copies in `*item`, whose id must be new, and gives the copy. */
#define INSERT_BY_ID(items, count, capacity, item)                                                 \
    (RESERVE(items, capacity, (count) + 1), insert_by_id((items), (count)++, sizeof *(items), item))

static inline size_t place_by_id(const void *items, size_t count, size_t size, uint32_t id) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (*(const uint32_t *)((const char *)items + middle * size) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline void *find_by_id(void *items, size_t count, size_t size, uint32_t id) {
    size_t place = place_by_id(items, count, size, id);
    void *item = place < count ? (char *)items + place * size : NULL;
    return item && *(const uint32_t *)item == id ? item : NULL;
}

static inline void *insert_by_id(void *items, size_t count, size_t size, const void *item) {
    size_t place = place_by_id(items, count, size, *(const uint32_t *)item);
    char *gap = (char *)items + place * size;
    memmove(gap + size, gap, (count - place) * size);
    return memcpy(gap, item, size);
}
