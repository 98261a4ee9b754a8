#include "captions.h"

#include <stdlib.h>

#include "alloc.h"
#include "die_tags.h"
#include "picture.h"

#define RESULT_DETAIL_WIDTH 220.0f
#define RESULT_SECONDS 6.0
#define MOST_NAMES 32
#define INSPECTOR_WIDTH 176.0f
#define INSPECTOR_ROW 16.0f

static void draw_names(Desk *desk, const Camera *camera) {
    const Roster *roster = &desk->scene.roster;
    for (size_t i = 0, drawn = 0; i < roster->count && drawn < MOST_NAMES; i++) {
        const Player *player = &roster->players[i];
        Vec3 over_head = vec3_add_scaled(player->look.eye, VEC3_UP, AVATAR_HEADROOM);
        Vec2 place;
        float scale;
        if (rig_shows_avatar(&desk->rig, &desk->scene, player) &&
            camera_project(camera, over_head, &place, &scale)) {
            if (place.y + AVATAR_HEADROOM * scale > 0) /* the face is in view, so the name is */
                place.y = float_max(place.y, MARGIN + GAP_SMALL);
            draw_tag(desk->ui, tag_above(desk->ui, place, player->name), "name", player->name,
                     color_legible(player->color));
            drawn++;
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
        if (!entry || !entry_result(entry) || entry->in_game)
            continue;
        const bool fresh = desk->ui->now < state->landed_at + RESULT_SECONDS;
        if (fresh)
            ui_wake_at(desk->ui, state->landed_at + RESULT_SECONDS);
        if (tray == desk->rig.tray && (fresh || !desk->rig.first_person)) {
            draw_result(desk, entry, (Vec2){stage.x + stage.w / 2, stage.y}, stage);
        } else if (fresh && camera_project(camera, over_tray, &place, &scale) &&
                   rect_holds(stage, place)) {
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
    die_tags_pass(desk, &camera);
    draw_results(desk, &camera, stage);
    if (desk->inspecting)
        draw_inspector(desk, stage);
}
