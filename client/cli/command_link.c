#include "commands.h"
#include "json_get.h"
#include "json_out.h"
#include "terminal.h"
#include "visit.h"

static void show_link(const Visit *visit, const cJSON *made, const char *name) {
    if (visit->json) {
        terminal_write_json(made);
        return;
    }
    TERMINAL_NOTE(STYLE_PLAIN,
                  "Whoever opens this plays as %s. It works once, within a day:", name);
    visit_show_invite(visit, json_get_text(made, "invite", ""));
}

int command_link(const Arguments *arguments) {
    Visit visit;
    if (!visit_enter(&visit, arguments, arguments->options[OPTION_ROOM], (SessionDef){0}))
        return visit_finish(&visit);
    const char *who = arguments->options[OPTION_PLAYER];
    const char *id =
        who ? visit_find_player(&visit, who) : json_get_text(json_get(visit.room, "you"), "id", "");
    if (!id)
        return visit_finish(&visit);

    Buffer command = {0};
    json_open(&command, NULL, '{');
    json_text(&command, "type", "player.link");
    json_text(&command, "player", id);
    json_close(&command, '}');
    Notice reply;
    if (visit_await(&visit, session_command(visit.session, command.data), NULL, &reply))
        show_link(&visit, reply.json, json_get_text(visit.names, id, id));
    buffer_finish(&command);
    return visit_finish(&visit);
}
