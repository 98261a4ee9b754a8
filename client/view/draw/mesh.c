#include "mesh.h"

#include <stdlib.h>

#include "alloc.h"

uint32_t mesh_add_vertex(Mesh *mesh, Vec3 position, Vec3 normal, Vec2 uv) {
    APPEND(mesh->vertices, mesh->vertex_count, mesh->vertex_capacity,
           (MeshVertex){position, normal, uv, {1, 1, 1}, 1, 1});
    return (uint32_t)mesh->vertex_count - 1;
}

static bool coincide(const Mesh *mesh, uint32_t a, uint32_t b) {
    return vec3_distance(mesh->vertices[a].position, mesh->vertices[b].position) == 0;
}

void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    if (coincide(mesh, a, b) || coincide(mesh, b, c) || coincide(mesh, c, a))
        return;
    RESERVE(mesh->indices, mesh->index_capacity, mesh->index_count + 3);
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

void mesh_join_sheet(Mesh *mesh, size_t rows, size_t columns) {
    size_t first = mesh->vertex_count - rows * columns;
    for (size_t row = 0; row + 1 < rows; row++) {
        for (size_t column = 0; column + 1 < columns; column++) {
            uint32_t low = (uint32_t)(first + row * columns + column);
            uint32_t high = low + (uint32_t)columns;
            mesh_add_triangle(mesh, low, low + 1, high + 1);
            mesh_add_triangle(mesh, low, high + 1, high);
        }
    }
}

void mesh_move(Mesh *mesh, size_t first, Pose pose) {
    for (size_t i = first; i < mesh->vertex_count; i++) {
        mesh->vertices[i].position = pose_apply(pose, mesh->vertices[i].position);
        mesh->vertices[i].normal = quat_rotate(pose.rotation, mesh->vertices[i].normal);
    }
}

void mesh_paint(Mesh *mesh, size_t first, Vec3 color) {
    for (size_t i = first; i < mesh->vertex_count; i++)
        mesh->vertices[i].color = color;
}

void mesh_set_light(Mesh *mesh, size_t first, float ambient, float direct) {
    for (size_t i = first; i < mesh->vertex_count; i++) {
        mesh->vertices[i].ambient = ambient;
        mesh->vertices[i].direct = direct;
    }
}

void mesh_drop_inside(Mesh *mesh, size_t first_index, Vec3 low, Vec3 high) {
    size_t kept = first_index;
    for (size_t i = first_index; i < mesh->index_count; i += 3) {
        bool inside = true;
        for (size_t k = 0; k < 3; k++) {
            Vec3 p = mesh->vertices[mesh->indices[i + k]].position;
            inside &= p.x >= low.x && p.y >= low.y && p.z >= low.z && p.x <= high.x &&
                      p.y <= high.y && p.z <= high.z;
        }
        for (size_t k = 0; k < 3 && !inside; k++)
            mesh->indices[kept++] = mesh->indices[i + k];
    }
    mesh->index_count = kept;
}

void mesh_bounds(const Mesh *mesh, Vec3 *low, Vec3 *high) {
    *low = *high = mesh->vertex_count ? mesh->vertices[0].position : (Vec3){0};
    for (size_t i = 1; i < mesh->vertex_count; i++) {
        *low = vec3_min(*low, mesh->vertices[i].position);
        *high = vec3_max(*high, mesh->vertices[i].position);
    }
}

void mesh_finish(Mesh *mesh) {
    free(mesh->vertices);
    free(mesh->indices);
    *mesh = (Mesh){0};
}
