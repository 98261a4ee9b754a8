/* The subcommands of diecast-server. Each is handed the arguments from its own name on, and returns
 * the exit status: EXIT_SUCCESS, EXIT_FAILURE or EXIT_USAGE. */
#pragma once

/* The program was called wrongly. */
#define EXIT_USAGE 2

int cmd_serve(int argc, char **argv);
void cmd_serve_print_options(void);

int cmd_verify(int argc, char **argv);
