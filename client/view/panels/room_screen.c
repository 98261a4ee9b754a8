#include "room_screen.h"

#include "captions.h"

static void close_dialogs(Dialogs *dialogs) {
    players_dialog_finish(&dialogs->players);
    room_dialog_finish(&dialogs->room);
    macros_dialog_finish(&dialogs->macros);
    stats_dialog_finish(&dialogs->stats);
    game_dialog_finish(&dialogs->game);
    *dialogs = (Dialogs){0};
}

static bool dialog_pass(Dialogs *dialogs, Desk *desk) {
    switch (desk->dialog) {
    case DIALOG_PLAYERS:
        return players_dialog_pass(&dialogs->players, desk);
    case DIALOG_ROOM:
        return room_dialog_pass(&dialogs->room, desk);
    case DIALOG_MACROS:
        return macros_dialog_pass(&dialogs->macros, desk);
    case DIALOG_STATS:
        return stats_dialog_pass(&dialogs->stats, desk);
    case DIALOG_GAME:
        return game_dialog_pass(&dialogs->game, desk);
    case DIALOG_PROPS:
        return props_dialog_pass(&dialogs->props, desk);
    case DIALOG_HELP:
        return help_dialog_pass(desk);
    default:
        return false;
    }
}

/* The dice are framed in the free part, below the place for the result. */
static void aim_cameras(Desk *desk, Rect free) {
    if (!desk->rig.first_person)
        cut_top(&free, RESULT_HEIGHT, GAP);
    desk->rig.viewport = viewport_of(desk->ui, free);
}

void room_screen_pass(RoomScreen *screen, Desk *desk) {
    Ui *ui = desk->ui;
    const Player *you = scene_you(&desk->scene);
    ui->modal = desk->dialog != DIALOG_NONE;
    if (!ui->modal && ui_key(ui, SDLK_ESCAPE)) {
        if (!ui->focus && screen->stage.tools.chosen != TOOL_HAND)
            tools_choose(&screen->stage.tools, desk, TOOL_HAND);
        else
            desk->rig.first_person &= ui->focus != NULL;
        buffer_truncate(&screen->bar.error, 0);
        ui_focus(ui, NULL);
    }
    model_drop_pass(&screen->drop, desk);
    stage_pass(&screen->stage, desk);
    game_panel_begin(&screen->game, desk);
    Headline headline = game_headline(&screen->game, desk);
    if (desk->rig.seated)
        captions_pass(desk, screen->free, screen->game.open ? &headline : NULL);
    buffer_finish(&headline.detail);

    Rect free = ui->window;
    sidebar_pass(&screen->sidebar, desk, &free, &screen->bar, &screen->game);
    const bool may_roll = you && you->role != ROLE_WATCHER;
    if (screen->game.open && may_roll && ui_hotkey(ui, SDLK_RETURN))
        ui_focus(ui, &screen->bar.line);
    if (screen->game.open && ui->focus != &screen->bar.line)
        game_bar_pass(&screen->game, desk, &free);
    else if (may_roll)
        roll_bar_pass(&screen->bar, desk, &free, &screen->sidebar.chat);
    const Rect above_bar = free;
    rail_pass(&screen->rail, desk, &free, &screen->game);
    toolbox_pass(&screen->stage.tools, desk, &free);
    cut_top(&free, PADDING, 0);
    screen->free = rect_inset(free, GAP, 0);
    aim_cameras(desk, screen->free);

    if (desk->dialog && !ui->modal)
        ui_focus(ui, NULL);
    if (dialog_pass(&screen->dialogs, desk)) {
        ui_focus(ui, NULL);
        close_dialogs(&screen->dialogs);
        desk->dialog = DIALOG_NONE;
    }
    Rect below_result = screen->free;
    cut_top(&below_result, RESULT_HEIGHT, GAP);
    if (screen->offline)
        draw_bubble(
            ui, below_result, true, "offline",
            "The connection is lost. Reconnecting… What you roll or say is sent when it is back.",
            COLOR_BAD);
    desk_draw_toast(desk, above_bar);
}

void room_screen_notice(RoomScreen *screen, Desk *desk, const Notice *notice) {
    if (notice->type == NOTICE_OFFLINE) {
        screen->offline = true;
    } else if (notice->type == NOTICE_WELCOME) {
        screen->offline = false;
        screen->stage.told = (Look){0};
    } else if (notice->type == NOTICE_ALARM) {
        desk_toast(desk, COLOR_BAD, notice->problem.message);
    } else if (notice->type == NOTICE_REPLY || notice->type == NOTICE_REFUSED) {
        sidebar_notice(&screen->sidebar, notice);
        players_dialog_notice(&screen->dialogs.players, desk, notice);
        game_panel_notice(&screen->game, notice);
        tools_notice(&screen->stage.tools, desk, notice);
        bool claimed = model_drop_notice(&screen->drop, desk, notice) ||
                       roll_bar_notice(&screen->bar, desk, notice) ||
                       macros_dialog_notice(&screen->dialogs.macros, desk, notice) ||
                       stats_dialog_notice(&screen->dialogs.stats, desk, notice);
        if (!claimed && notice->type == NOTICE_REFUSED)
            desk_toast(desk, COLOR_BAD, notice->problem.message);
    }
}

void room_screen_finish(RoomScreen *screen) {
    roll_bar_finish(&screen->bar);
    sidebar_finish(&screen->sidebar);
    close_dialogs(&screen->dialogs);
    model_drop_finish(&screen->drop);
    *screen = (RoomScreen){0};
}
