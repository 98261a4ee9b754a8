/* diecast: the window. */
#include <signal.h>
#include <stdlib.h>

#include "app.h"

int main(int argc, char **argv) {
    Options options;
    int status;
    if (!options_parse(argc, argv, &options, &status))
        return status;
    signal(SIGPIPE, SIG_IGN);
    Problem problem;
    if (app_run(&options, &problem))
        return EXIT_SUCCESS;
    fprintf(stderr, "diecast: %s\n", problem.message);
    return EXIT_FAILURE;
}
