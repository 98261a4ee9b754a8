/* Writing to and asking at a terminal. Whatever is written, it cannot drive the terminal: control
 * characters and marks that reorder a line are replaced, so that only this module ends a line. */
#pragma once

#include <cJSON.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_NAME, STYLE_GOOD, STYLE_ALARM } Style;

/* The style shows only on a terminal, and not with NO_COLOR. */
__attribute__((format(printf, 3, 4))) void terminal_write(FILE *stream, Style style,
                                                          const char *format, ...);

/* Also flushes, so that a pipe gets each line as it happens. */
void terminal_end_line(FILE *stream);

/* A whole line on stderr. */
#define TERMINAL_NOTE(style, ...)                                                                  \
    (terminal_write(stderr, (style), __VA_ARGS__), terminal_end_line(stderr))

/* One line of JSON on stdout, in which such characters are escaped. */
void terminal_write_json(const cJSON *value);

/* How many columns the first `characters` of a text take. */
int terminal_columns(const char *text, int characters);

/* Prompts on stderr, and gives a line of stdin to free(); NULL if it is empty or there is none. */
char *terminal_ask(const char *prompt, bool secret);
