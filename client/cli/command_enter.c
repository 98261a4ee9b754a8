#include <stdlib.h>

#include "alloc.h"
#include "commands.h"
#include "json_get.h"
#include "terminal.h"
#include "visit.h"

/* For a script, the invite is all that goes to stdout. */
static void show_membership(const Visit *visit, const char *verb) {
    const cJSON *you = json_get(visit->room, "you");
    const char *offered = json_get_text(visit->room, "invite", "");
    const char *name = json_get_text(visit->room, "name", "");
    if (visit->json) {
        SharedInvite shared = address_share(session_address(visit->session), offered);
        cJSON *membership = alloc_checked(cJSON_CreateObject());
        cJSON_AddStringToObject(membership, "id", session_address(visit->session)->room);
        cJSON_AddStringToObject(membership, "name", name);
        cJSON_AddStringToObject(membership, "invite", shared.invite.text);
        cJSON_AddItemToObject(membership, "player", cJSON_Duplicate(you, true));
        terminal_write_json(membership);
        cJSON_Delete(membership);
        return;
    }
    TERMINAL_NOTE(STYLE_PLAIN, "%s \"%s\" as %s (%s). Its invite:", verb, name,
                  json_get_text(you, "name", ""), json_get_text(you, "role", ""));
    visit_show_invite(visit, offered);
}

/* A membership whose token was not saved ends with the program. */
static int finish_entering(Visit *visit) {
    if (visit->status == EXIT_SUCCESS && settings_trouble(visit->settings))
        visit->status = EXIT_FAILURE;
    return visit_finish(visit);
}

int command_create(const Arguments *arguments) {
    Visit visit;
    if (visit_make_room(&visit, arguments, (SessionDef){.room_name = arguments->words.data}))
        show_membership(&visit, "Made");
    return finish_entering(&visit);
}

int command_join(const Arguments *arguments) {
    Visit visit;
    if (visit_enter(&visit, arguments, arguments->words.data, (SessionDef){0}))
        show_membership(&visit, "You are in");
    return finish_entering(&visit);
}
