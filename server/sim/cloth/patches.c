#include "patches.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"

/* A tile of this many cells each way fills a patch, until it is cut. */
#define TILE_CELLS 4
#define TILE_BITS 16

/* The tile in Z order, which keeps each bundle compact, and then the triangle. */
static uint64_t place_of(const Sheet *sheet, int triangle) {
    Vec2 sum = {0};
    for (int k = 0; k < 3; k++) {
        Vec2 rest = sheet->particles[sheet->triangles[triangle].corners[k]].rest;
        sum = (Vec2){sum.x + rest.x, sum.y + rest.y};
    }
    uint64_t x = (uint64_t)(sum.x / (3 * TILE_CELLS * sheet->weave.cell.x));
    uint64_t y = (uint64_t)(sum.y / (3 * TILE_CELLS * sheet->weave.cell.y));
    uint64_t tile = 0;
    for (int bit = 0; bit < TILE_BITS; bit++)
        tile |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return tile << 32 | (uint64_t)triangle;
}

static int compare_places(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* `last_patches` has, for each particle, one more than the last patch that listed it. */
static void list_particles(Patch *patch, int number, const Sheet *sheet, int *last_patches) {

    for (int borrowing = 0; borrowing < 2; borrowing++) {
        patch->own_count = patch->particle_count;
        for (int i = 0; i < 3 * patch->triangle_count; i++) {
            uint16_t particle = sheet->triangles[patch->triangles[i / 3]].corners[i % 3];
            if (last_patches[particle] == number + 1 || (last_patches[particle] && !borrowing))
                continue;
            last_patches[particle] = number + 1;
            patch->particles[patch->particle_count++] = particle;
        }
    }
}

static void measure_rests(Patch *patch, const Sheet *sheet) {
    patch->rest = BOX_EMPTY;
    for (int i = 0; i < 3 * patch->triangle_count; i++) {
        Vec2 rest = sheet->particles[sheet->triangles[patch->triangles[i / 3]].corners[i % 3]].rest;
        Box *group = &patch->group_rests[i / (3 * LANE_COUNT)];
        *group = box_with(i % (3 * LANE_COUNT) ? *group : BOX_EMPTY, (Point){rest.x, rest.y});
        patch->rest = box_join(patch->rest, *group);
    }
}

Patches patches_divide(const Sheet *sheet) {
    uint64_t *places = ALLOC(uint64_t, sheet->triangle_count);
    for (int i = 0; i < sheet->triangle_count; i++)
        places[i] = place_of(sheet, i);
    qsort(places, sheet->triangle_count, sizeof *places, compare_places);

    Patches all = {0};
    size_t capacity = 0;
    int *last_patches = ALLOC(int, sheet->particle_count);
    for (int i = 0; i < sheet->triangle_count;) {
        Patch patch = {0};
        for (uint64_t tile = places[i] >> 32; i < sheet->triangle_count &&
                                              places[i] >> 32 == tile &&
                                              patch.triangle_count < PATCH_TRIANGLES;)
            patch.triangles[patch.triangle_count++] = (uint16_t)places[i++];
        list_particles(&patch, all.count, sheet, last_patches);
        measure_rests(&patch, sheet);
        APPEND(all.patches, all.count, capacity, patch);
    }
    all.bundle_count = (all.count + BUNDLE_PATCHES - 1) / BUNDLE_PATCHES;
    all.bundles = ALLOC(Passage, all.bundle_count);
    free(places);
    free(last_patches);
    return all;
}

void patches_finish(Patches *patches) {
    free(patches->patches);
    free(patches->bundles);
}

static void survey_normals(Patch *patch, const Sheet *sheet, const Point *at, Point *normals) {
    Point areas[PATCH_TRIANGLES + LANE_COUNT], sum = {0};
    int count = patch->triangle_count;
    for (int i = 0; i < count; i++) {
        const uint16_t *corners = sheet->triangles[patch->triangles[i]].corners;
        int a = corners[0], b = corners[1], c = corners[2];
        Point area = areas[i] = point_cross(at[b] - at[a], at[c] - at[a]);
        normals[a] += area;
        normals[b] += area;
        normals[c] += area;
        sum += area;
    }
    float length = point_length(sum);
    patch->axis = length > 0 ? sum / length : sum;
    for (int i = 0; i < LANE_COUNT; i++)
        areas[count + i] = sum;
    Lanes flatness = lanes_all(1);
    for (int i = 0; i < count; i += LANE_COUNT) {
        Vec3Lanes four = points_across(areas[i], areas[i + 1], areas[i + 2], areas[i + 3]);
        Lanes along = lanes_dot(&four, point_vec3(patch->axis));
        flatness = lanes_min(along / lanes_sqrt(across_dot(four, four) + FLT_MIN), flatness);
    }
    patch->flatness = lanes_least(flatness);
}

static void move_on(Passage *passage) {
    *passage = (Passage){passage->now, BOX_EMPTY, BOX_EMPTY};
}

static void take_in(Passage *whole, const Passage *part) {
    whole->now = box_join(whole->now, part->now);
    whole->to = box_join(whole->to, part->to);
}

void patches_survey(Patches *patches, const Sheet *sheet, const Point *at, const Point *ahead,
                    Point *normals) {
    memset(normals, 0, sheet->particle_count * sizeof *normals);
    move_on(&patches->whole);
    Patch *patch = patches->patches;
    for (int bundle = 0; bundle < patches->bundle_count; bundle++) {
        move_on(&patches->bundles[bundle]);
        for (; patch < bundle_end(patches, bundle); patch++) {
            Box now = BOX_EMPTY, to = BOX_EMPTY;
            for (int i = 0; i < patch->particle_count; i++) {
                now = box_with(now, at[patch->particles[i]]);
                to = box_with(to, ahead[patch->particles[i]]);
            }
            patch->passage = (Passage){patch->passage.now, to, now};
            take_in(&patches->bundles[bundle], &patch->passage);
            survey_normals(patch, sheet, at, normals);
        }
        take_in(&patches->whole, &patches->bundles[bundle]);
    }
}

static void halt(Passage *passage) {
    passage->from = passage->to = passage->now;
}

void patches_halt(Patches *patches) {
    halt(&patches->whole);
    for (int i = 0; i < patches->bundle_count; i++)
        halt(&patches->bundles[i]);
    for (int i = 0; i < patches->count; i++)
        halt(&patches->patches[i].passage);
}
