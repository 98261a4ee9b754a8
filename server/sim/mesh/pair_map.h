/* A hash table from a pair of indices, such as an edge's ends, to a number. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t first, second;
    uint32_t value;
} PairEntry;

/* Zeroed, it is empty. */
typedef struct {
    PairEntry *entries; /* in the order of their making */
    size_t count, capacity;
    uint32_t *slots; /* one more than an entry's index, or 0 */
    size_t slot_count;
} PairMap;

/* The pair's value, which starts as `initial`. The pointer is good until the next call. */
uint32_t *pair_map_at(PairMap *map, uint32_t first, uint32_t second, uint32_t initial);

/* The same for a pair in either order. */
static inline uint32_t *pair_map_edge(PairMap *map, uint32_t a, uint32_t b, uint32_t initial) {
    return pair_map_at(map, a < b ? a : b, a < b ? b : a, initial);
}

/* NULL if the pair has no value. */
const uint32_t *pair_map_find(const PairMap *map, uint32_t first, uint32_t second);

void pair_map_finish(PairMap *map);
