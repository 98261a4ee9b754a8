/* The `cut` command. */
#include "table_commands.h"
#include "table_fields.h"

static const Field plane_fields[] = {
    {"point", FIELD_POINT, true}, {"normal", FIELD_NUMBERS, true, 3}, {0}};

static const Field stroke_fields[] = {
    {"eye", FIELD_POINT, true}, {"from", FIELD_POINT, true}, {"to", FIELD_POINT, true}, {0}};

const Field cut_fields[] = {
    {"plane", FIELD_OBJECT, .fields = plane_fields},
    {"stroke", FIELD_OBJECT, .fields = stroke_fields},
    {"speed", FIELD_AMOUNT},
    {"id", FIELD_COUNT},
    {0},
};

static bool read_plane(const cJSON *value, Plane *plane, Problem *problem) {
    float parts[3] = {0};
    if (!field_direction(value, "normal", parts, 3, problem))
        return false;
    plane->normal = (Vec3){parts[0], parts[1], parts[2]};
    plane->offset = vec3_dot(plane->normal, field_vec3(value, "point"));
    return true;
}

static bool read_stroke(const cJSON *value, Stroke *stroke, Plane *plane, Problem *problem) {
    *stroke =
        (Stroke){field_vec3(value, "eye"), field_vec3(value, "from"), field_vec3(value, "to")};
    return stroke_plane(*stroke, plane) ||
           REFUSE(problem, PROBLEM_BAD_REQUEST,
                  "the stroke's \"eye\", \"from\" and \"to\" lie on one line, so it has no plane");
}

bool run_cut(Table *table, const cJSON *body, const TableActor *actor, Problem *problem) {
    (void)actor;
    bool by_stroke = field_is_given(body, "stroke");
    if (by_stroke == field_is_given(body, "plane"))
        return REFUSE(problem, PROBLEM_BAD_REQUEST,
                      "a cut needs either a \"plane\" or a \"stroke\", and not both");
    double speed = json_get_number(body, "speed", 0);
    if (speed > TABLE_MAX_SPEED)
        return REFUSE(problem, PROBLEM_OVER_LIMIT, "\"speed\" is past the limit of %g m/s",
                      TABLE_MAX_SPEED);
    Stroke stroke;
    CutDef def = {.stroke = by_stroke ? &stroke : NULL, .speed = (float)speed};
    return (by_stroke ? read_stroke(json_get(body, "stroke"), &stroke, &def.plane, problem)
                      : read_plane(json_get(body, "plane"), &def.plane, problem)) &&
           field_id(body, &def.id, problem) && table_cut(table, &def, problem);
}
