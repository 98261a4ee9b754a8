#include "captions.h"

#include <stdlib.h>

#include "alloc.h"
#include "die_label.h"
#include "picture.h"
#include "stand_in.h"

#define TAG_HEIGHT 19.0f
#define NAME_WIDTH 160.0f
#define RESULT_DETAIL_WIDTH 220.0f
#define RESULT_SECONDS 6.0
#define LEGIBLE_FACE_POINTS 9.0f /* from a face's centre to its edges: below this, tag the die */
#define SMALLEST_TAGGED_POINTS 6.0f
#define MOST_TAGS 40
#define MOST_NAMES 32
#define INSPECTOR_WIDTH 176.0f
#define INSPECTOR_ROW 16.0f

/* Centred above a point of the window. */
static void draw_tag(Ui *ui, Vec2 above, const char *id, const char *text, Color color) {
    float width = float_min(ui_text_width(ui, text, TYPE_SMALL_BOLD), NAME_WIDTH) + PADDING;
    Rect tag = {above.x - width / 2, above.y - TAG_HEIGHT, width, TAG_HEIGHT};
    sketch_fill(&ui->sketch, tag, TAG_HEIGHT, color_faded(COLOR_WELL, 0.8f));
    ui_label(ui, rect_inset(tag, GAP_SMALL, 0), text, TYPE_SMALL_BOLD, color, ALIGN_CENTER);
    ui_note(ui, id, text, tag);
}

static void draw_names(Desk *desk, const Camera *camera) {
    const Roster *roster = &desk->scene.roster;
    for (size_t i = 0, drawn = 0; i < roster->count && drawn < MOST_NAMES; i++) {
        const Player *player = &roster->players[i];
        Vec3 over_head = vec3_add_scaled(player->look.eye, VEC3_UP, AVATAR_HEADROOM);
        Vec2 place;
        float scale;
        if (rig_shows_avatar(&desk->rig, &desk->scene, player) &&
            camera_project(camera, over_head, &place, &scale)) {
            draw_tag(desk->ui, place, "name", player->name, color_legible(player->color));
            drawn++;
        }
    }
}

/* The square of the window that a die fills. */
static bool die_box(const Scene *scene, const Camera *camera, const Body *body, Rect *box) {
    Vec2 place;
    float scale;
    if (!body->placed || !camera_project(camera, body->pose.position, &place, &scale))
        return false;
    float across = 2 * scene->dice.shapes[body->kind].radius * scale;
    *box = rect_centered((Rect){place.x, place.y}, across, across);
    return true;
}

static DieLabel top_label(const Scene *scene, const Body *body) {
    int face = die_top_face(&scene->dice.shapes[body->kind], body->pose.rotation);
    return die_label(body->kind, body->sides, body->place, face);
}

static bool has_landed(const Scene *scene, const Body *body) {
    return body->tray == NO_TRAY ? body->read : scene->trays[body->tray].landed;
}

/* Whether the numerals of a die drawn in `box` are too small to be sure of. */
static bool needs_tag(const Scene *scene, const Body *body, Rect box) {
    const DieShape *shape = &scene->dice.shapes[body->kind];
    const DieFace *face = &shape->faces[0];
    Vec3 from = shape->vertices[face->corners[0]], to = shape->vertices[face->corners[1]];
    float room = line_distance_to_point((Ray){from, vec3_sub(to, from)},
                                        vec3_scale(face->plane.normal, face->plane.offset));
    return box.w >= SMALLEST_TAGGED_POINTS &&
           room / shape->radius * box.w / 2 < LEGIBLE_FACE_POINTS;
}

static void draw_hover(Desk *desk, const Body *body, Rect box) {
    Buffer text = {0};
    if (body->sides == SIDES_FATE)
        buffer_append_text(&text, "dF: ");
    else
        buffer_format(&text, "d%d: ", body->sides);
    if (body->read)
        buffer_format(&text, "%d%s", body->outcome.value, body->outcome.kept ? "" : ", dropped");
    else
        buffer_append_text(&text, top_label(&desk->scene, body).text);
    draw_tag(desk->ui, (Vec2){box.x + box.w / 2, box.y}, "hover", buffer_text(&text), COLOR_ACCENT);
    buffer_finish(&text);
}

static void draw_die_tags(Desk *desk, const Camera *camera) {
    const Scene *scene = &desk->scene;
    size_t in_tray = 0;
    for (size_t i = 0; i < scene->bodies.count; i++)
        in_tray += scene->bodies.items[i].tray == desk->rig.tray;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const Body *body = &scene->bodies.items[i];
        Rect box;
        if (!die_box(scene, camera, body, &box))
            continue;
        Vec2 above = {box.x + box.w / 2, box.y};
        if (body->cocked) {
            draw_tag(desk->ui, above, "cocked", body->cocked, COLOR_BAD);
        } else if (has_landed(scene, body) && body->id == desk->hovered) {
            draw_hover(desk, body, box);
        } else if (has_landed(scene, body) && body->tray == desk->rig.tray &&
                   in_tray <= MOST_TAGS && !desk->rig.first_person && !desk->rig.gliding &&
                   needs_tag(scene, body, box)) {
            DieLabel label = top_label(scene, body);
            draw_tag(desk->ui, above, "value", *label.text ? label.text : "0",
                     !body->read || body->outcome.kept ? COLOR_TEXT : COLOR_FAINT);
        }
    }
}

static void draw_result(Desk *desk, const Entry *entry, Vec2 above, Rect stage) {
    Ui *ui = desk->ui;
    const char *total = entry_result(entry)->total;
    const char *detail = *entry->comment ? entry->comment : entry->text;
    const float room = stage.w - RESULT_DETAIL_WIDTH / 2 - 4 * MARGIN;
    Type type = ui_text_width(ui, total, TYPE_DISPLAY) > room ? TYPE_TOTAL : TYPE_DISPLAY;
    float total_width = float_min(ui_text_width(ui, total, type), room);
    float detail_width =
        float_min(RESULT_DETAIL_WIDTH, float_max(ui_text_width(ui, entry->name, TYPE_BOLD),
                                                 ui_text_width(ui, detail, TYPE_BODY)));
    float width = float_min(total_width + detail_width + 3 * MARGIN, stage.w);
    Rect card = {above.x - width / 2, above.y - RESULT_HEIGHT, width, RESULT_HEIGHT};
    card = rect_kept_in(card, stage);
    Color color = color_legible(scene_color(&desk->scene, entry->player));
    sketch_fill(&ui->sketch, card, PANEL_RADIUS, COLOR_FLOATING);
    sketch_outline(&ui->sketch, card, PANEL_RADIUS, color_faded(color, 0.6f));
    ui_note(ui, "result", total, card);
    Rect row = rect_inset(card, MARGIN, PADDING);
    ui_label(ui, cut_left(&row, total_width, MARGIN - 2), total, type, COLOR_TEXT, ALIGN_LEFT);
    ui_label(ui, cut_top(&row, LINE_HEIGHT, 0), entry->name, TYPE_BOLD, color, ALIGN_LEFT);
    ui_label(ui, row, detail, TYPE_BODY, COLOR_MUTED, ALIGN_LEFT);
}

/* The framed tray's result stays at the top. Any other shows over its tray for a while. */
static void draw_results(Desk *desk, const Camera *camera, Rect stage) {
    const Scene *scene = &desk->scene;
    for (int tray = 0; tray < TRAY_COUNT; tray++) {
        const TrayState *state = &scene->trays[tray];
        const Entry *entry = state->roll ? journal_find_roll(&scene->journal, state->roll) : NULL;
        Vec3 over_tray = vec3_add_scaled(tray_pose(tray).position, VEC3_UP, TRAY_WIDTH / 2);
        Vec2 place;
        float scale;
        if (!entry || !entry_result(entry))
            continue;
        if (tray == desk->rig.tray && !desk->rig.first_person) {
            draw_result(desk, entry, (Vec2){stage.x + stage.w / 2, stage.y}, stage);
        } else if (desk->ui->now < state->landed_at + RESULT_SECONDS &&
                   camera_project(camera, over_tray, &place, &scale) && rect_holds(stage, place)) {
            ui_wake_at(desk->ui, state->landed_at + RESULT_SECONDS);
            draw_result(desk, entry, place, stage);
        }
    }
}

static void inspector_row(Ui *ui, Rect *area, const char *const cells[3], Color color) {
    Rect row = cut_top(area, INSPECTOR_ROW, 0);
    const float widths[] = {0.2f, 0.42f, 0.38f}, whole = row.w;
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        ui_label(ui, cut_left(&row, widths[i] * whole, 0), cells[i], TYPE_SMALL, color,
                 ALIGN_RIGHT);
}

/* For the die under the pointer, or else the first in the framed tray. */
static void draw_inspector(Desk *desk, Rect stage) {
    Ui *ui = desk->ui;
    const Bodies *bodies = &desk->scene.bodies;
    const Body *body = bodies_find(bodies, desk->hovered);
    for (size_t i = 0; !body && i < bodies->count; i++)
        if (bodies->items[i].tray == desk->rig.tray)
            body = &bodies->items[i];
    const DieShape *shape = body ? &desk->scene.dice.shapes[body->kind] : NULL;
    float height = INSPECTOR_ROW * (2 + (shape ? shape->face_count : 0)) + 2 * GAP;
    Rect panel = {stage.x + stage.w - INSPECTOR_WIDTH, stage.y + stage.h - height, INSPECTOR_WIDTH,
                  height};
    sketch_fill(&ui->sketch, panel, CONTROL_RADIUS, COLOR_FLOATING);
    Rect area = rect_inset(panel, PADDING, GAP);
    ui_label(ui, cut_top(&area, INSPECTOR_ROW, 0), shape ? shape->name : "Point at a die",
             TYPE_SMALL_BOLD, COLOR_TEXT, ALIGN_LEFT);
    inspector_row(ui, &area, (const char *[]){"face", "dot", "angle"}, COLOR_FAINT);
    for (int face = 1; shape && face <= shape->face_count; face++) {
        FaceLean lean = die_face_lean(shape, body->pose.rotation, face);
        char cells[3][16];
        snprintf(cells[0], sizeof cells[0], "%d", face);
        snprintf(cells[1], sizeof cells[1], "%.3f", lean.dot);
        snprintf(cells[2], sizeof cells[2], "%.1f°", lean.degrees);
        inspector_row(ui, &area, (const char *[]){cells[0], cells[1], cells[2]},
                      lean.dot >= DIE_FLAT_DOT ? COLOR_ACCENT : COLOR_MUTED);
    }
}

void captions_pass(Desk *desk, Rect stage) {
    Camera camera = rig_camera(&desk->rig);
    draw_names(desk, &camera);
    draw_die_tags(desk, &camera);
    draw_results(desk, &camera, stage);
    if (desk->inspecting)
        draw_inspector(desk, stage);
}
