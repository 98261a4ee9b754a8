#include "solids.h"

#define MAX_RINGS 12
#define MIN_RINGS 4
#define RINGS_PER_METRE 80 /* of radius */
#define CORNER_SEGMENTS 3

/* Light is worked out at vertices, so a frame's sides have them this far apart at most. */
#define FRAME_STEP 0.6f

size_t solid_panel(Mesh *mesh, Vec3 corner, Vec3 across, Vec3 up, int columns, int rows) {
    size_t first = mesh->vertex_count;
    Vec3 normal = vec3_normalize(vec3_cross(across, up));
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            Vec3 point = vec3_add_scaled(corner, across, (float)column / columns);
            point = vec3_add_scaled(point, up, (float)row / rows);
            Vec2 uv = {vec3_dot(point, vec3_normalize(across)),
                       vec3_dot(point, vec3_normalize(up))};
            mesh_add_vertex(mesh, point, normal, uv);
        }
    }
    mesh_join_sheet(mesh, (size_t)rows + 1, (size_t)columns + 1);
    return first;
}

size_t solid_box(Mesh *mesh, Vec3 low, Vec3 high) {
    size_t first = mesh->vertex_count;
    Vec3 size = vec3_sub(high, low);
    const Vec3 edges[] = {{size.x, 0, 0}, {0, size.y, 0}, {0, 0, size.z}};
    for (int axis = 0; axis < 3; axis++) {
        Vec3 a = edges[(axis + 1) % 3], b = edges[(axis + 2) % 3];
        solid_panel(mesh, vec3_add(low, edges[axis]), a, b, 1, 1);
        solid_panel(mesh, low, b, a, 1, 1);
    }
    return first;
}

size_t solid_grid(Mesh *mesh, float y, const float *xs, size_t x_count, const float *zs,
                  size_t z_count) {
    size_t first = mesh->vertex_count;
    for (size_t z = z_count; z-- > 0;)
        for (size_t x = 0; x < x_count; x++)
            mesh_add_vertex(mesh, (Vec3){xs[x], y, zs[z]}, VEC3_UP, (Vec2){xs[x], zs[z]});
    mesh_join_sheet(mesh, z_count, x_count);
    return first;
}

size_t solid_ellipsoid(Mesh *mesh, Vec3 centre, Vec3 radii) {
    int rings = (int)float_min(MIN_RINGS + RINGS_PER_METRE * radii.x, MAX_RINGS);
    Vec2 arc[MAX_RINGS + 1] = {{0}};
    for (int i = 0; i <= rings; i++) {
        float angle = FULL_TURN / 2 * i / rings;
        arc[i] = (Vec2){i == rings ? 0 : sinf(angle), -cosf(angle)};
    }
    size_t first = solid_lathe(mesh, (Profile){arc, (size_t)rings + 1}, 2 * rings + 2);
    for (size_t i = first; i < mesh->vertex_count; i++) {
        MeshVertex *vertex = &mesh->vertices[i];
        Vec3 p = vertex->position;
        vertex->position = vec3_add(centre, (Vec3){p.x * radii.x, p.y * radii.y, p.z * radii.z});
        vertex->normal = vec3_normalize((Vec3){p.x / radii.x, p.y / radii.y, p.z / radii.z});
        vertex->uv = (Vec2){vertex->uv.x * radii.x, vertex->uv.y * radii.y};
    }
    return first;
}

/* A point of a profile, ready to be carried along a path. */
typedef struct {
    Vec2 point;
    Vec3 normal;    /* outward in x, upward in y */
    float distance; /* along the profile */
} Station;

static Station station_at(Profile profile, size_t index) {
    const Vec2 *points = profile.points;
    Vec2 before = points[index ? index - 1 : 0];
    Vec2 after = points[index + 1 < profile.count ? index + 1 : index];
    Station station = {points[index],
                       vec3_normalize((Vec3){after.y - before.y, before.x - after.x, 0})};
    for (size_t i = 0; i < index; i++)
        station.distance += hypotf(points[i + 1].x - points[i].x, points[i + 1].y - points[i].y);
    return station;
}

/* `angle` turns the station's outward direction from +Z towards +X. */
static void add_station(Mesh *mesh, Station station, Vec3 base, float angle, Vec2 uv) {
    Vec3 out = {sinf(angle), 0, cosf(angle)};
    Vec3 position = vec3_add_scaled(base, out, station.point.x);
    Vec3 normal = vec3_scale(out, station.normal.x);
    position.y = station.point.y;
    normal.y = station.normal.y;
    mesh_add_vertex(mesh, position, normal, uv);
}

size_t solid_lathe(Mesh *mesh, Profile profile, int segments) {
    size_t first = mesh->vertex_count;
    for (size_t i = 0; i < profile.count; i++) {
        Station station = station_at(profile, i);
        for (int step = 0; step <= segments; step++)
            add_station(mesh, station, (Vec3){0}, FULL_TURN * (step % segments) / segments,
                        (Vec2){station.distance, FULL_TURN * step / segments * station.point.x});
    }
    mesh_join_sheet(mesh, profile.count, (size_t)segments + 1);
    return first;
}

static void add_ring(Mesh *mesh, Station station, Vec2 half) {
    const Vec3 corners[] = {
        {-half.x, 0, half.y}, {half.x, 0, half.y}, {half.x, 0, -half.y}, {-half.x, 0, -half.y}};
    const float corner_step = FULL_TURN / 4 / CORNER_SEGMENTS;
    const float corner_reach = 0.012f; /* the radius at which corners do not stretch the pattern */
    Vec2 uv = {0, station.distance};
    for (int side = 0; side < 4; side++) {
        Vec3 from = corners[side], to = corners[(side + 1) % 4];
        float angle = FULL_TURN / 4 * side;
        float length = vec3_distance(from, to);
        int steps = (int)ceilf(length / FRAME_STEP);
        for (int i = 0; i < steps; i++) {
            add_station(mesh, station, vec3_lerp(from, to, (float)i / steps), angle, uv);
            uv.x += length / steps;
        }
        for (int i = 0; i < CORNER_SEGMENTS; i++) {
            add_station(mesh, station, to, angle + corner_step * i, uv);
            uv.x += corner_step * corner_reach;
        }
    }
    add_station(mesh, station, corners[0], 0, uv);
}

size_t solid_frame(Mesh *mesh, Profile profile, Vec2 half) {
    size_t first = mesh->vertex_count;
    size_t columns = 0;
    for (size_t i = 0; i < profile.count; i++) {
        size_t ring = mesh->vertex_count;
        add_ring(mesh, station_at(profile, i), half);
        columns = mesh->vertex_count - ring;
    }
    mesh_join_sheet(mesh, profile.count, columns);
    return first;
}
