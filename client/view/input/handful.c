#include "handful.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "buffer.h"

#define DIGITS "0123456789"
#define MOST_DIGITS 6

/* One term of the outermost sum, with the sign before it. */
typedef struct {
    const char *start, *end;
    int count;
} Term;

static const char *term_end(const char *text) {
    int depth = 0;
    for (; *text && *text != '#'; text++) {
        depth += (strchr("({[", *text) != NULL) - (strchr(")}]", *text) != NULL);
        if (depth == 0 && (*text == '+' || *text == '-'))
            break;
    }
    return text;
}

/* Without a plain term for `die`, an empty one where it would go: dice before the number. */
static Term find_term(const char *notation, const char *die) {
    const char *start = notation + strspn(notation, DIGITS), *number = NULL;
    start = start > notation && *start == '#' ? start + 1 : notation; /* past a repeat count */
    while (*start && *start != '#') {
        const char *text = start + strspn(start, " ");
        int sign = *text == '-' ? -1 : 1;
        text += *text == '+' || *text == '-';
        text += strspn(text, " ");
        const char *end = term_end(text), *rest = text + strspn(text, DIGITS);
        while (end > rest && end[-1] == ' ')
            end--;
        size_t digits = (size_t)(rest - text), size = (size_t)(end - rest);
        if (end == text && *end != '+' && *end != '-') /* a sign with nothing after it yet */
            return (Term){start, end};
        bool plain = digits <= MOST_DIGITS && end > text && (sign > 0 || !*die);
        if (plain && size == strlen(die) && strncasecmp(rest, die, size) == 0)
            return (Term){start, end, digits ? sign * (int)strtol(text, NULL, 10) : 1};
        number = size == 0 && start > notation ? start : NULL;
        start = term_end(end);
    }
    while (start > notation && start[-1] == ' ')
        start--;
    return number && *die ? (Term){number, number} : (Term){start, start};
}

int handful_count(const char *notation, const char *die) {
    return find_term(notation, die).count;
}

char *handful_change(const char *notation, const char *die, int change) {
    Term term = find_term(notation, die);
    int count = term.count + change;
    Buffer out = {0};
    buffer_append(&out, notation, (size_t)(term.start - notation));
    const bool first = out.size == 0 || out.data[out.size - 1] == '#';
    if (count > 0 || (count < 0 && !*die))
        buffer_format(&out, first ? "%d%s" : "%+d%s", count, die);
    buffer_append_text(&out, term.end + (out.size == 0 && *term.end == '+'));
    char *changed = alloc_string(buffer_text(&out));
    buffer_finish(&out);
    return changed;
}

LineKind line_kind(const char *text) {
    static const char *const commands[] = {"/r", "/roll", "!r", "!roll", "/gr", "/gmroll"};
    text += strspn(text, " ");
    size_t first = strcspn(text, " ");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (first == strlen(commands[i]) && strncasecmp(text, commands[i], first) == 0)
            return LINE_ROLL_COMMAND;
    const char *d = text + strspn(text, DIGITS "( ");
    bool dice = tolower((unsigned char)d[0]) == 'd' && d[1] && strchr(DIGITS "%F", d[1]);
    bool only_notation = !text[strspn(text, DIGITS " +-*/()!<>=%dDFkhlroxadvis")];
    return dice && only_notation ? LINE_LIKE_A_ROLL : LINE_TALK;
}
