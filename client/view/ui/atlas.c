#include "atlas.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"

#define MOST_SLOTS_USED (ATLAS_SLOTS * 3 / 4)

void atlas_init(Atlas *atlas) {
    *atlas = (Atlas){.pixels = ALLOC(uint8_t, (size_t)ATLAS_SIDE * ATLAS_SIDE),
                     .slots = ALLOC(Sprite, ATLAS_SLOTS)};
    /* Words are known by their hash alone: a secret key stops others from forging a match. */
    randombytes_buf(atlas->hash_key, sizeof atlas->hash_key);
}

void atlas_finish(Atlas *atlas) {
    free(atlas->pixels);
    free(atlas->slots);
}

void atlas_clear(Atlas *atlas) {
    memset(atlas->slots, 0, ATLAS_SLOTS * sizeof(Sprite));
    atlas->slots_used = 0;
    atlas->shelf_x = atlas->shelf_y = atlas->shelf_height = 0;
    atlas->dirty_from = atlas->dirty_to = 0;
    atlas->full = false;
}

Sprite *atlas_find(Atlas *atlas, const void *bytes, size_t size, uint64_t variant) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    uint64_t key;
    crypto_shorthash((uint8_t *)&key, bytes, size, atlas->hash_key);
    key = (key + variant * golden_ratio) | (uint64_t)1 << 63;

    size_t slot = key % ATLAS_SLOTS;
    while (atlas->slots[slot].key && atlas->slots[slot].key != key)
        slot = (slot + 1) % ATLAS_SLOTS;
    if (!atlas->slots[slot].key) {
        if (atlas->slots_used == MOST_SLOTS_USED) {
            atlas->full = true;
            atlas->spare = (Sprite){0};
            return &atlas->spare;
        }
        atlas->slots_used++;
        atlas->slots[slot].key = key;
    }
    return &atlas->slots[slot];
}

uint8_t *atlas_place(Atlas *atlas, Sprite *sprite, int w, int h) {
    if (w > ATLAS_SIDE || h > ATLAS_SIDE)
        return NULL;
    if (atlas->shelf_x + w > ATLAS_SIDE) {
        atlas->shelf_y += atlas->shelf_height;
        atlas->shelf_x = atlas->shelf_height = 0;
    }
    if (atlas->shelf_y + h > ATLAS_SIDE) {
        atlas->full = true;
        return NULL;
    }
    *sprite = (Sprite){sprite->key, sprite->advance, atlas->shelf_x, atlas->shelf_y, w, h};
    atlas->shelf_x += w;
    if (h > atlas->shelf_height)
        atlas->shelf_height = h;
    if (atlas->dirty_from == atlas->dirty_to)
        atlas->dirty_from = sprite->y;
    atlas->dirty_to = atlas->shelf_y + atlas->shelf_height;
    return atlas->pixels + (size_t)sprite->y * ATLAS_SIDE + sprite->x;
}
