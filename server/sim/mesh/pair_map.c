#include "pair_map.h"

#include <stdlib.h>

#include "alloc.h"

#define FIRST_SLOT_COUNT 64

/* 2^64 over the golden ratio, for Knuth's multiplicative hash. */
#define SCATTER 0x9E3779B97F4A7C15u

/* The slot that holds the pair, or the empty one where it belongs. */
static uint32_t *slot_for(const PairMap *map, uint32_t first, uint32_t second) {
    uint64_t hash = ((first * SCATTER >> 32 ^ second) + ((uint64_t)first << 32)) * SCATTER;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &map->slots[at & (map->slot_count - 1)];
        if (*slot == 0 ||
            (map->entries[*slot - 1].first == first && map->entries[*slot - 1].second == second))
            return slot;
    }
}

static void grow(PairMap *map) {
    free(map->slots);
    map->slot_count = map->slot_count ? 4 * map->slot_count : FIRST_SLOT_COUNT;
    map->slots = ALLOC(uint32_t, map->slot_count);
    for (size_t i = 0; i < map->count; i++)
        *slot_for(map, map->entries[i].first, map->entries[i].second) = (uint32_t)i + 1;
}

uint32_t *pair_map_at(PairMap *map, uint32_t first, uint32_t second, uint32_t initial) {
    if (2 * map->count >= map->slot_count)
        grow(map);
    uint32_t *slot = slot_for(map, first, second);
    if (*slot == 0) {
        APPEND(map->entries, map->count, map->capacity, (PairEntry){first, second, initial});
        *slot = (uint32_t)map->count;
    }
    return &map->entries[*slot - 1].value;
}

const uint32_t *pair_map_find(const PairMap *map, uint32_t first, uint32_t second) {
    uint32_t slot = map->count ? *slot_for(map, first, second) : 0;
    return slot ? &map->entries[slot - 1].value : NULL;
}

void pair_map_finish(PairMap *map) {
    free(map->entries);
    free(map->slots);
    *map = (PairMap){0};
}
