#include <stdlib.h>

#include "audit.h"
#include "commands.h"
#include "json_get.h"
#include "json_in.h"
#include "show.h"
#include "terminal.h"
#include "visit.h"

int command_send(const Arguments *arguments) {
    Problem problem;
    cJSON *command = json_parse(arguments->words.data, arguments->words.size, &problem);
    if (!command)
        return show_misuse(problem.message);

    Visit visit;
    Notice reply;
    if (visit_enter(&visit, arguments, arguments->options[OPTION_ROOM], (SessionDef){0}) &&
        visit_await(&visit, session_command(visit.session, arguments->words.data),
                    json_get_text(command, "notation", NULL), &reply)) {
        terminal_write_json(reply.json);
        if (!show_verdict(&reply.verdict, roll_in_answer(reply.json)))
            visit.status = EXIT_FAILURE;
    }
    cJSON_Delete(command);
    return visit_finish(&visit);
}
