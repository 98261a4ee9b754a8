#include "rail.h"

#include "alloc.h"

#define SOUND_WIDTH 190.0f

typedef struct {
    Button button;
    void (*press)(Rail *rail, Desk *desk);
    DialogKind dialog; /* opened, if there is no `press` */
    bool starts_group;
} RailItem;

static void toggle_overview(Rail *rail, Desk *desk) {
    (void)rail;
    const Player *you = scene_you(&desk->scene);
    bool whole = desk->rig.tray == NO_TRAY && desk->rig.view == VIEW_ROOM && !desk->rig.steered &&
                 !desk->rig.first_person;
    desk->rig.first_person = false;
    rig_show(&desk->rig, &desk->scene, whole && you ? you->tray : NO_TRAY);
}

static void toggle_first_person(Rail *rail, Desk *desk) {
    (void)rail;
    desk->rig.first_person = !desk->rig.first_person;
    ui_focus(desk->ui, NULL);
    if (desk->rig.first_person)
        desk_toast(desk, COLOR_LINE, "W A S D to walk, the wheel to zoom, Esc to come back");
}

static void toggle_sound_panel(Rail *rail, Desk *desk) {
    (void)desk;
    rail->sound_open = !rail->sound_open;
}

static void leave(Rail *rail, Desk *desk) {
    (void)rail;
    desk->leaving = true;
}

static void toggle_mute(Desk *desk) {
    desk->muted = !desk->muted;
    settings_set_number(desk->settings, SETTING_MUTED, desk->muted);
}

static void sound_panel(Rail *rail, Desk *desk, Rect button) {
    Ui *ui = desk->ui;
    Rect panel = rect_inset(button, 0, -GAP_SMALL);
    panel.x += button.w + PADDING;
    panel.w = SOUND_WIDTH;
    ui_panel(ui, "sound", panel);
    Rect row = rect_inset(panel, GAP_SMALL, GAP_SMALL);
    if (ui_button_left(ui, &row,
                       &(Button){"mute", .icon = ICON_MUTED, .tip = "Mute  (M)",
                                 .kind = BUTTON_QUIET, .on = desk->muted}))
        toggle_mute(desk);
    rail->volume_unsaved |= ui_slider(ui, rect_inset(row, GAP_SMALL, 0), "volume", &desk->volume);
    if (rail->volume_unsaved && !ui->held) {
        settings_set_number(desk->settings, SETTING_VOLUME, desk->volume);
        rail->volume_unsaved = false;
    }
    if (ui->held && !rect_holds(panel, ui->pressed_at) && !rect_holds(button, ui->pressed_at))
        rail->sound_open = false;
}

void rail_pass(Rail *rail, Desk *desk, Rect *stage, GamePanel *game) {
    Ui *ui = desk->ui;
    const RailItem items[] = {
        {{"overview", .icon = ICON_TABLE, "Whole table, or your tray  (O)", .hotkey = SDLK_o},
         .press = toggle_overview},
        {{"first-person", .icon = ICON_WALK, "Walk around  (F)", .hotkey = SDLK_f,
          .on = desk->rig.first_person},
         .press = toggle_first_person},
        {{"macros", .icon = ICON_STAR, "Macros"}, .starts_group = true, .dialog = DIALOG_MACROS},
        {{"games", .icon = ICON_TROPHY,
          game_running(desk) ? "The game, or your other dice  (G)" : "Play a game  (G)",
          .hotkey = SDLK_g, .on = game->open},
         .dialog = DIALOG_GAME},
        {{"stats", .icon = ICON_CHART, "Statistics  (H)", .hotkey = SDLK_h},
         .dialog = DIALOG_STATS},
        {{"sound", .icon = desk->muted ? ICON_MUTED : ICON_SOUND, rail->sound_open ? NULL : "Sound",
          .on = rail->sound_open},
         .starts_group = true,
         .press = toggle_sound_panel},
        {{"help", .icon = ICON_HELP, "Help  (F1)", .hotkey = SDLK_F1}, .dialog = DIALOG_HELP},
        {{"leave", .icon = ICON_LEAVE, "Back to the start screen"}, .press = leave},
    };
    cut_left(stage, PADDING, 0);
    Rect panel = cut_left(stage, CONTROL_HEIGHT + 2 * GAP_SMALL, 0), sound_button = {0};
    panel.y += PADDING;
    panel.h = 2 * GAP_SMALL;
    for (size_t i = 0; i < COUNT_OF(items); i++)
        panel.h += CONTROL_HEIGHT + (items[i].starts_group ? GAP : 0);
    ui_panel(ui, "rail", panel);
    Rect column = rect_inset(panel, GAP_SMALL, GAP_SMALL);
    for (const RailItem *item = items; item < items + COUNT_OF(items); item++) {
        if (item->starts_group)
            sketch_fill(&ui->sketch, rect_centered(cut_top(&column, GAP, 0), MARGIN, 1), 0,
                        COLOR_LINE);
        Rect place = cut_top(&column, CONTROL_HEIGHT, 0);
        Button button = item->button;
        button.kind = BUTTON_QUIET;
        if (item->press == toggle_sound_panel)
            sound_button = place;
        if (!ui_button(ui, place, &button))
            continue;
        if (item->dialog == DIALOG_GAME)
            game_panel_toggle(game, desk);
        else if (item->press)
            item->press(rail, desk);
        else
            desk->dialog = item->dialog;
    }
    if (ui_hotkey(ui, SDLK_m))
        toggle_mute(desk);
    if (rail->sound_open)
        sound_panel(rail, desk, sound_button);
}
