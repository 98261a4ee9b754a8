#include "cloth_view.h"

#include <stdlib.h>

#include "alloc.h"
#include "by_id.h"

ShownCloth *cloth_view_find(const ClothView *view, uint32_t id) {
    return FIND_BY_ID(view->cloths, view->count, id);
}

bool cloth_view_is_saved(const ClothView *view, const TableObject *object) {
    const ShownCloth *shown = cloth_view_find(view, object->id);
    return shown && shown->saved && shown->revision == object->cloth.revision;
}

static ShownCloth copy_cloth(const TableObject *object, const Sheet *sheet) {
    ShownCloth shown = {object->id, object->cloth.revision, false, sheet_copy(sheet),
                        ALLOC(Vec3, sheet->particle_count)};
    for (int i = 0; i < sheet->particle_count; i++)
        shown.positions[i] = sheet->particles[i].position;
    return shown;
}

void cloth_view_update(ClothView *view, const Table *table, bool saved) {
    ClothView next = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < table_count(table); i++) {
        const TableObject *object = table_at(table, i);
        if (object->kind != OBJECT_CLOTH)
            continue;
        ShownCloth *old = cloth_view_find(view, object->id);
        bool same = old && old->revision == object->cloth.revision;
        ShownCloth shown = same ? *old : copy_cloth(object, table_sheet(table, object->id));
        if (same)
            *old = (ShownCloth){object->id};
        shown.saved |= saved;
        APPEND(next.cloths, next.count, capacity, shown);
    }
    cloth_view_finish(view);
    *view = next;
}

ClothView cloth_view_copy(const ClothView *view, int64_t after, int64_t last) {
    ClothView copy = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < view->count; i++) {
        const ShownCloth *cloth = &view->cloths[i];
        if (cloth->id > after && cloth->id <= last)
            APPEND(copy.cloths, copy.count, capacity,
                   (ShownCloth){cloth->id, .sheet = sheet_copy(&cloth->sheet)});
    }
    return copy;
}

void cloth_view_finish(ClothView *view) {
    for (size_t i = 0; i < view->count; i++) {
        sheet_finish(&view->cloths[i].sheet);
        free(view->cloths[i].positions);
    }
    free(view->cloths);
    *view = (ClothView){0};
}
