#include "plain_sum.h"

#include <ctype.h>
#include <regex.h>
#include <stdbool.h>

#include "alloc.h"
#include "buffer.h"

#define NUMBER "[123456789][0123456789]*"
#define TERM "(" NUMBER "|(" NUMBER ")?[dD]" NUMBER "(k[hl]" NUMBER ")?)"
#define LINE "^ *" TERM "( *[+-] *" TERM ")* *( #.*)?$"

static bool is_plain_sum(const char *typed) {
    regex_t pattern;
    alloc_checked(regcomp(&pattern, LINE, REG_EXTENDED | REG_NOSUB) == 0 ? &pattern : NULL);
    bool matches = regexec(&pattern, typed, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches;
}

char *plain_sum_canonical(const char *typed) {
    if (!is_plain_sum(typed))
        return NULL;
    Buffer out = {0};
    for (const char *at = typed; *at && *at != '#'; at++) {
        int character = tolower((unsigned char)*at);
        if (character == 'd' && (at == typed || !isdigit((unsigned char)at[-1])))
            buffer_append_byte(&out, '1');
        if (character != ' ')
            buffer_append_byte(&out, (uint8_t)character);
    }
    return out.data;
}
