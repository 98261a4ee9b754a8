#include "form.h"

#include <stdlib.h>

#include "alloc.h"
#include "collider.h"
#include "shapes.h"

static Form *form_of(Mesh mesh, Solid *solid) {
    Form *form = ALLOC(Form, 1);
    *form = (Form){1, mesh, mesh_bounds(&mesh), mesh.closed ? (float)mesh_volume(&mesh) : 0, solid};
    return form;
}

Form *form_create(Mesh *mesh, float density) {
    Form *form = form_of(*mesh, collider_create(mesh, density));
    *mesh = (Mesh){0};
    return form;
}

/* A die's hull is the die itself, so that it lies as flat as it does in a tray. */
Form *form_of_die(const DieShape *die, float scale, float density) {
    Polyhedron hull;
    polyhedron_from_die(&hull, die);
    for (int i = 0; i < hull.vertex_count; i++)
        hull.vertices[i] = vec3_scale(hull.vertices[i], scale);
    return form_of(shape_die(die, scale),
                   solid_create(&(SolidDef){.parts = &hull, .part_count = 1, .density = density}));
}

Form *form_hold(Form *form) {
    form->holds++;
    return form;
}

void form_release(Form *form) {
    if (!form || --form->holds > 0)
        return;
    mesh_finish(&form->mesh);
    solid_destroy(form->solid);
    free(form);
}
