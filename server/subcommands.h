/* The subcommands of diecast-server. Each is handed the arguments from its own name on, and returns
 * the exit status: EXIT_SUCCESS, EXIT_FAILURE or EXIT_USAGE. */
#pragma once

/* The program was called wrongly. */
#define EXIT_USAGE 2

/* Each prints a message as text on stderr, after the subcommand's name. The last two give the exit
 * status. */
void subcommand_note(const char *name, const char *message);
int subcommand_fail(const char *name, const char *message);
int subcommand_misused(const char *name, const char *message);

int cmd_roll(int argc, char **argv);

int cmd_serve(int argc, char **argv);
void cmd_serve_print_options(void);

int cmd_simulate(int argc, char **argv);
int cmd_verify(int argc, char **argv);
