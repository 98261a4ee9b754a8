/* A sheet's stored form. docs/cloth.md has the layout. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "sheet.h"

/* "CLO" and the version, 1. No solid's mesh begins so. */
#define SHEET_FORMAT 0x014F4C43

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the stored form is little-endian");

typedef struct {
    uint32_t format;
    uint32_t name;
    Vec2 size, cell;
    uint32_t particle_count, triangle_count;
} StoredHead;

typedef struct {
    Vec3 position;
    Vec2 rest;
    uint32_t pinned;
} StoredParticle;

void sheet_write(const Sheet *sheet, Buffer *out) {
    StoredHead head = {SHEET_FORMAT,      sheet->weave.name,     sheet->weave.size,
                       sheet->weave.cell, sheet->particle_count, sheet->triangle_count};
    buffer_append(out, &head, sizeof head);
    for (int i = 0; i < sheet->particle_count; i++) {
        const Particle *particle = &sheet->particles[i];
        StoredParticle stored = {particle->position, particle->rest, particle->pinned};
        buffer_append(out, &stored, sizeof stored);
    }
    buffer_append(out, sheet->triangles, sheet->triangle_count * sizeof(SheetTriangle));
}

static bool is_between(Vec2 value, Vec2 low, Vec2 high) {
    return value.x >= low.x && value.x <= high.x && value.y >= low.y && value.y <= high.y;
}

static bool head_is_sound(const StoredHead *head, size_t size) {
    Vec2 finest = {head->size.x / CLOTH_MAX_PARTICLES, head->size.y / CLOTH_MAX_PARTICLES};
    return head->format == SHEET_FORMAT &&
           is_between(head->size, (Vec2){CLOTH_MIN_SIDE, CLOTH_MIN_SIDE},
                      (Vec2){CLOTH_MAX_SIDE, CLOTH_MAX_SIDE}) &&
           is_between(head->cell, finest, head->size) &&
           head->particle_count <= CLOTH_MAX_PARTICLES && head->triangle_count > 0 &&
           head->triangle_count <= 2 * head->particle_count &&
           size == sizeof *head + head->particle_count * sizeof(StoredParticle) +
                       head->triangle_count * sizeof(SheetTriangle);
}

static bool is_sound(const Sheet *sheet) {
    bool *used = ALLOC(bool, sheet->particle_count);
    bool sound = true;
    for (int i = 0; sound && i < sheet->triangle_count; i++) {
        const uint16_t *corners = sheet->triangles[i].corners;
        for (int k = 0; sound && k < 3; k++) {
            sound = corners[k] < sheet->particle_count;
            used[sound ? corners[k] : 0] = true;
        }
        sound = sound && sheet_triangle_area(sheet, sheet->triangles[i]) > 0;
    }
    for (int i = 0; sound && i < sheet->particle_count; i++)
        sound = used[i] && isfinite(vec3_length_squared(sheet->particles[i].position)) &&
                is_between(sheet->particles[i].rest, (Vec2){0}, sheet->weave.size);
    free(used);
    return sound;
}

bool sheet_read(Sheet *sheet, const void *bytes, size_t size) {
    *sheet = (Sheet){0};
    StoredHead head;
    if (size < sizeof head)
        return false;
    memcpy(&head, bytes, sizeof head);
    if (!head_is_sound(&head, size))
        return false;

    const char *next = (const char *)bytes + sizeof head;
    sheet->weave = (Weave){head.name, head.size, head.cell};
    sheet->particle_count = (int)head.particle_count;
    sheet->triangle_count = (int)head.triangle_count;
    sheet->particles = ALLOC(Particle, head.particle_count);
    for (int i = 0; i < sheet->particle_count; i++, next += sizeof(StoredParticle)) {
        StoredParticle stored;
        memcpy(&stored, next, sizeof stored);
        sheet->particles[i] =
            (Particle){.position = stored.position, .rest = stored.rest, .pinned = stored.pinned};
    }
    sheet->triangles = alloc_copy(next, head.triangle_count, sizeof(SheetTriangle));
    if (is_sound(sheet))
        return true;
    sheet_finish(sheet);
    return false;
}
