#include "answer.h"

#include "json_get.h"
#include "json_in.h"

/* No notation is longer. */
#define MAX_OFFSET 100000

Problem answer_problem(const cJSON *refusal) {
    const cJSON *error = json_get(refusal, "error");
    ProblemCode code = problem_code_named(json_get_text(error, "code", ""));
    Problem problem;
    problem_set(&problem, code ? code : PROBLEM_BAD_REQUEST, "%s",
                json_get_text(error, "message", "the server refused, and gave no reason"));
    int64_t at = json_get_integer(error, "at", 0);
    problem.at = at >= 0 && at <= MAX_OFFSET ? (int)at : 0;
    return problem;
}

bool problem_may_pass(const Problem *problem) {
    return problem->code == PROBLEM_UNAVAILABLE || problem->code == PROBLEM_RATE_LIMITED;
}

Answer answer_read(const Arrival *arrival, const Address *address) {
    Answer answer = {.problem = arrival->problem};
    if (arrival->type != ARRIVAL_ANSWER)
        return answer;

    Problem unread;
    int status_class = arrival->status / 100;
    cJSON *json = json_parse(buffer_text(&arrival->bytes), arrival->bytes.size, &unread);
    if (status_class == 2 && cJSON_IsObject(json)) {
        answer.json = json;
    } else if (json_get_text(json_get(json, "error"), "code", NULL)) {
        answer.json = json;
        answer.problem = answer_problem(json);
    } else {
        cJSON_Delete(json);
        problem_set(&answer.problem, PROBLEM_UNAVAILABLE,
                    "%s does not answer as a diecast server does (HTTP %d)%s",
                    address_server(address).text, arrival->status,
                    status_class == 3 && !address->secure ? "; try https://" : "");
    }
    return answer;
}

void answer_finish(Answer *answer) {
    cJSON_Delete(answer->json);
    answer->json = NULL;
}

Answer answer_fetch(const Address *address, const CallDef *def) {
    Transport *transport = transport_create(address, NULL, NULL);
    transport_call(transport, def);
    Arrival arrival;
    transport_take(transport, true, &arrival);
    transport_destroy(transport);
    Answer answer = answer_read(&arrival, address);
    buffer_finish(&arrival.bytes);
    return answer;
}
