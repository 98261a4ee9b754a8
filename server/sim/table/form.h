/* A solid's mesh together with what it collides as. It never changes, so dice share theirs. */
#pragma once

#include "mesh.h"
#include "solid.h"

typedef struct {
    int holds;
    Mesh mesh;
    MeshBounds bounds;
    float volume; /* 0 for an open mesh */
    Solid *solid;
} Form;

/* Takes over the mesh, and leaves it empty. */
Form *form_create(Mesh *mesh, float density);
Form *form_of_die(const DieShape *die, float scale, float density);

Form *form_hold(Form *form);
void form_release(Form *form);
