/* Checks on what people type, in any script. A character is a Unicode code point. */
#pragma once

#include <stddef.h>

#include "problem.h"

/* Whether `size` bytes are UTF-8 with no NUL. */
bool text_is_utf8(const char *text, size_t size);

/* Whether UTF-8 text is one line of at most `limit` characters (else PROBLEM_OVER_LIMIT), with no
 * control character, nor any that reorders the text around it (else PROBLEM_BAD_REQUEST). Joiners
 * and direction marks, which some scripts and emoji need, are allowed. `what` names the text. */
bool text_check_line(const char *text, const char *what, size_t limit, Problem *problem);

/* Whether UTF-8 text would show nothing: it has only spaces and invisible characters. */
bool text_is_blank(const char *text);

/* Removes the spaces, of any script, from both ends of UTF-8 text. */
void text_trim(char *text);

/* UTF-8 text in Normalization Form C, to free(): the same however a keyboard spells its accents. */
char *text_composed(const char *text);
