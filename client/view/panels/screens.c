#include "screens.h"

#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "alloc.h"

#define HISTORY_EVENTS 300

bool screens_in_room(const Screens *screens) {
    return screens->desk.scene.welcomed;
}

static void leave(Screens *screens) {
    Desk *desk = &screens->desk;
    ui_focus(desk->ui, NULL);
    room_screen_finish(&screens->room);
    question_dialog_finish(&screens->question);
    if (desk->session)
        session_destroy(desk->session);
    desk->session = NULL;
    desk->dialog = DIALOG_NONE;
    desk->leaving = false;
    scene_finish(&desk->scene);
    scene_init(&desk->scene);
    rig_init(&desk->rig);
}

static void enter(Screens *screens, const Address *address) {
    Desk *desk = &screens->desk;
    const char *name = field_text(&screens->start.name);
    leave(screens);
    screens->start.problem = (Problem){0};
    desk->session = session_create(&(SessionDef){
        .settings = desk->settings,
        .address = *address,
        .name = name[strspn(name, " ")] ? name : NULL,
        .watcher = screens->start.watcher,
        .feed = FEED_FRAMES,
        .history = HISTORY_EVENTS,
        .wake = desk->wake,
    });
}

/* Enters the last room visited on the start screen's server if `recent`, or else a new one. */
static void resume(Screens *screens, bool recent) {
    Address address;
    if (!address_parse(field_text(&screens->start.server), &address, &screens->start.problem))
        return;
    SavedRoom room;
    for (size_t i = 0; recent && settings_recent_room(screens->desk.settings, i, &room); i++) {
        if (settings_trusts(screens->desk.settings, room.key, address_server(&address).text)) {
            snprintf(address.room, sizeof address.room, "%s", room.room);
            break;
        }
    }
    screens->arrival.resume = *address.room;
    enter(screens, &address);
}

void screens_init(Screens *screens, Ui *ui, Settings *settings, void (*wake)(void *context),
                  Arrival arrival) {
    *screens = (Screens){.desk = {ui, settings, wake}, .arrival = arrival};
    Desk *desk = &screens->desk;
    scene_init(&desk->scene);
    rig_init(&desk->rig);
    desk->volume = float_clamp((float)settings_number(settings, SETTING_VOLUME, 1), 0, 1);
    desk->muted = settings_number(settings, SETTING_MUTED, 0) != 0;

    const struct passwd *user = getpwuid(getuid());
    const char *name = settings_text(settings, SETTING_NAME, user ? user->pw_name : "");
    const char *server = settings_text(settings, SETTING_SERVER, DEFAULT_SERVER);
    field_set(&screens->start.name, arrival.name ? arrival.name : name);
    field_set(&screens->start.server, arrival.server ? arrival.server : server);
    field_set(&screens->start.invite, arrival.invite ? arrival.invite : "");
    Address address;
    if (arrival.invite && address_parse_invite(arrival.invite, &address, &screens->start.problem))
        enter(screens, &address);
    else if (arrival.resume)
        resume(screens, true);
}

void screens_finish(Screens *screens) {
    leave(screens);
    scene_finish(&screens->desk.scene);
    start_screen_finish(&screens->start);
    buffer_finish(&screens->desk.toast);
}

static void take_welcome(Screens *screens) {
    Desk *desk = &screens->desk;
    /* A room's first event is its maker's joining. */
    if (screens->arrival.first_roll && desk->scene.seq <= 1)
        roll_bar_roll(&screens->room.bar, desk, screens->arrival.first_roll);
    screens->arrival = (Arrival){0};
}

static void take_end(Screens *screens, Problem problem) {
    if (screens->arrival.resume && problem.code == PROBLEM_NOT_FOUND) {
        resume(screens, false);
        return;
    }
    fprintf(stderr, "diecast: %s\n", problem.message);
    leave(screens);
    screens->start.problem = problem;
}

void screens_poll(Screens *screens) {
    Desk *desk = &screens->desk;
    for (Notice notice; desk->session && session_poll(desk->session, &notice);) {
        scene_notice(&desk->scene, &notice);
        room_screen_notice(&screens->room, desk, &notice);
        if (notice.type == NOTICE_WELCOME)
            take_welcome(screens);
        else if (notice.type == NOTICE_QUESTION)
            question_dialog_open(&screens->question, desk->ui, &notice);
        else if (notice.type == NOTICE_ENDED)
            take_end(screens, notice.problem);
    }
}

void screens_pass(Screens *screens) {
    Desk *desk = &screens->desk;
    StartWish wish = START_NOTHING;
    Address address;
    desk->ui->modal = screens->question.open;
    if (screens_in_room(screens))
        room_screen_pass(&screens->room, desk);
    else
        wish = start_screen_pass(&screens->start, desk, &address);
    if (screens->question.open && question_dialog_pass(&screens->question, desk))
        wish = START_CANCEL;
    if (wish == START_ENTER)
        enter(screens, &address);
    else if (wish == START_CANCEL || desk->leaving)
        leave(screens);
}
