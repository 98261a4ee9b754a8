#include "stage.h"

#include <SDL_keyboard.h>

#include "json_out.h"
#include "pick.h"

#define TELL_SECONDS (1.0 / 12)
#define CROSSHAIR_SIZE 5.0f

bool stage_holds_mouse(const Desk *desk) {
    return desk->rig.first_person && !desk->ui->focus && !desk->dialog;
}

static void drag(Stage *stage, Desk *desk) {
    Ui *ui = desk->ui;
    if (ui->event && ui->event->type == SDL_MOUSEBUTTONDOWN && ui_hovered(ui, ui->window)) {
        stage->button = ui->event->button.button;
        stage->dragged_from = ui->pointer;
        ui_focus(ui, NULL);
    }
    Vec2 moved = {ui->pointer.x - stage->dragged_from.x, ui->pointer.y - stage->dragged_from.y};
    stage->dragged_from = ui->pointer;
    if (stage->button && !desk->rig.first_person && (moved.x != 0 || moved.y != 0)) {
        if (stage->button == SDL_BUTTON_MIDDLE || SDL_GetModState() & KMOD_SHIFT)
            orbit_pan(&desk->rig.orbit, desk->rig.viewport, moved);
        else
            orbit_turn(&desk->rig.orbit, moved);
        desk->rig.steered = true;
    }
    if (ui->event && ui->event->type == SDL_MOUSEBUTTONUP)
        stage->button = 0;
}

static void zoom(Desk *desk) {
    float notches = ui_wheel(desk->ui, desk->ui->window);
    if (desk->rig.first_person) {
        walker_zoom(&desk->rig.walker, notches);
    } else if (notches != 0) {
        orbit_zoom(&desk->rig.orbit, notches);
        desk->rig.steered = true;
    }
}

static Vec2 held_stride(void) {
    const uint8_t *down = SDL_GetKeyboardState(NULL);
    return (Vec2){(down[SDL_SCANCODE_D] || down[SDL_SCANCODE_RIGHT]) -
                      (down[SDL_SCANCODE_A] || down[SDL_SCANCODE_LEFT]),
                  (down[SDL_SCANCODE_W] || down[SDL_SCANCODE_UP]) -
                      (down[SDL_SCANCODE_S] || down[SDL_SCANCODE_DOWN])};
}

static void tell_look(Stage *stage, Desk *desk) {
    Look look = desk->rig.walker.look;
    if (vec3_distance(look.eye, stage->told.eye) == 0 && look.yaw == stage->told.yaw &&
        look.pitch == stage->told.pitch)
        return;
    if (desk->ui->now < stage->told_at + TELL_SECONDS) {
        ui_wake_at(desk->ui, stage->told_at + TELL_SECONDS);
        return;
    }
    stage->told = look;
    stage->told_at = desk->ui->now;
    Buffer command = command_begin("look");
    json_vec3(&command, "position", look.eye);
    json_float(&command, "yaw", look.yaw);
    json_float(&command, "pitch", look.pitch);
    desk_tell(desk, &command);
}

void stage_pass(Stage *stage, Desk *desk) {
    Ui *ui = desk->ui;
    ui_surface(ui, "stage", ui->window);
    tools_pass(&stage->tools, desk);
    desk->rig.handling = stage->tools.in_use;
    desk->rig.working = stage->tools.in_use || stage->tools.chosen != TOOL_HAND;
    drag(stage, desk);
    zoom(desk);
    if (ui_hotkey(ui, SDLK_i))
        desk->inspecting = !desk->inspecting;
    desk->rig.stride = stage_holds_mouse(desk) ? held_stride() : (Vec2){0};
    if (stage_holds_mouse(desk)) {
        Rect dot =
            rect_centered((Rect){ui->pointer.x, ui->pointer.y}, CROSSHAIR_SIZE, CROSSHAIR_SIZE);
        sketch_fill(&ui->sketch, dot, CROSSHAIR_SIZE, color_faded(COLOR_TEXT, 0.7f));
    }
    if (desk->rig.first_person || stage->told_at > 0)
        tell_look(stage, desk);

    Camera camera = rig_camera(&desk->rig);
    const Body *body = !stage->button && !desk->rig.working && ui_hovered(ui, ui->window)
                           ? pick_body(&desk->scene, &camera, ui->pointer)
                           : NULL;
    desk->hovered = body ? body->id : 0;
}
