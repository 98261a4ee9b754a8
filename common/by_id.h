/* Searches arrays of structs that begin with a uint32_t id, and are kept by rising id. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The index at which `id` is, or would go. */
#define PLACE_BY_ID(items, count, id) place_by_id((items), (count), sizeof *(items), (id))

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
