#include "toolbox.h"

#include "dialog.h"

static void choose(Tools *tools, Desk *desk, Tool tool) {
    static const char *const hints[TOOL_COUNT] = {
        [TOOL_KNIFE] = "Swipe all the way across something to cut it",
        [TOOL_ERASER] = "Rub holes in cloth, or click a solid to remove it",
        [TOOL_PIN] = "Click cloth to pin it where it is, or a pin to free it",
    };
    tools_choose(tools, desk, tool == tools->chosen ? TOOL_HAND : tool);
    if (hints[tools->chosen])
        desk_toast(desk, COLOR_LINE, hints[tools->chosen]);
    if (desk->rig.tray != NO_TRAY || (desk->rig.view != VIEW_OBJECTS && !desk->rig.steered))
        rig_show_table(&desk->rig, &desk->scene, VIEW_OBJECTS);
}

void toolbox_pass(Tools *tools, Desk *desk, Rect *stage) {
    static const Button buttons[TOOL_COUNT + 1] = {
        [TOOL_HAND] = {"hand", .icon = ICON_HAND, "Hand: drag and throw  (E)", .hotkey = SDLK_e},
        [TOOL_KNIFE] = {"knife", .icon = ICON_KNIFE, "Knife  (K). The right button turns the view",
                        .hotkey = SDLK_k},
        [TOOL_ERASER] = {"eraser", .icon = ICON_ERASER, "Eraser  (X)", .hotkey = SDLK_x},
        [TOOL_PIN] = {"pin", .icon = ICON_PIN, "Pin  (N)", .hotkey = SDLK_n},
        [TOOL_COUNT] = {"props", .icon = ICON_BOX, "Put something on the table  (B)",
                        .hotkey = SDLK_b},
    };
    Ui *ui = desk->ui;
    const Player *you = scene_you(&desk->scene);
    const char *barred = table_barred(desk);
    if (!you || you->role == ROLE_WATCHER)
        return;
    cut_right(stage, PADDING, 0);
    Rect panel = cut_right(stage, CONTROL_HEIGHT + 2 * GAP_SMALL, 0);
    panel.y += PADDING;
    panel.h = (TOOL_COUNT + 1) * CONTROL_HEIGHT + GAP + 2 * GAP_SMALL;
    ui_panel(ui, "toolbox", panel);
    Rect column = rect_inset(panel, GAP_SMALL, GAP_SMALL);
    for (int row = 0; row <= TOOL_COUNT; row++) {
        const Tool tool = row ? row - 1 : TOOL_COUNT;
        Button button = buttons[tool];
        button.kind = BUTTON_QUIET;
        button.on = !barred && tool == tools->chosen;
        button.disabled = barred != NULL;
        button.tip = barred ? barred : button.tip;
        const bool pressed = ui_button(ui, cut_top(&column, CONTROL_HEIGHT, 0), &button);
        if (pressed && tool == TOOL_COUNT)
            desk->dialog = DIALOG_PROPS;
        else if (pressed)
            choose(tools, desk, tool);
        if (row == 0)
            sketch_fill(&ui->sketch, rect_centered(cut_top(&column, GAP, 0), MARGIN, 1), 0,
                        COLOR_LINE);
    }
}

Wish table_wish(Desk *desk) {
    const Camera camera = rig_camera(&desk->rig);
    Wish wish = {&desk->scene.objects, .yaw = camera.look.yaw};
    if (desk->rig.tray != NO_TRAY && !desk->rig.first_person)
        rig_show_table(&desk->rig, &desk->scene, VIEW_OBJECTS);
    else if (desk->rig.steered || desk->rig.first_person)
        camera_meets_level(&camera, camera.viewport.free_center, 0, &wish.near);
    return wish;
}
