#include "terminal.h"

#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>
#include <utf8proc.h>

#include "alloc.h"
#include "json_out.h"
#include "text.h"

/* Past this a double skips whole numbers. */
#define EXACT_LIMIT 0x1p53

#define REPLACEMENT_CHARACTER 0xfffdU

static const char *const style_codes[] = {
    [STYLE_BOLD] = "1",  [STYLE_DIM] = "2",      [STYLE_NAME] = "36",
    [STYLE_GOOD] = "32", [STYLE_ALARM] = "1;31",
};

static bool drives_terminal(int32_t character) {
    return character < 0 || text_is_control(character);
}

/* Valid JSON can still hold characters that drive a terminal. */
static void write_escaping_controls(FILE *stream, const char *json) {
    while (*json) {
        const char *start = json;
        int32_t character = text_next_character(&json);
        if (drives_terminal(character))
            fprintf(stream, "\\u%04x", character < 0 ? REPLACEMENT_CHARACTER : (unsigned)character);
        else
            fwrite(start, 1, (size_t)(json - start), stream);
    }
}

static bool shows_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
    return !(refusal && *refusal) && !(kind && strcmp(kind, "dumb") == 0) && isatty(fileno(stream));
}

void terminal_write(FILE *stream, Style style, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    text = alloc_checked(length < 0 ? NULL : text);
    for (char *gap = text; (gap = strpbrk(gap, "\t\n"));)
        *gap = ' ';
    Buffer printable = {0};
    text_append_printable(&printable, text);

    bool styled = style != STYLE_PLAIN && shows_colour(stream);
    if (styled)
        fprintf(stream, "\033[%sm", style_codes[style]);
    fputs(buffer_text(&printable), stream);
    if (styled)
        fputs("\033[0m", stream);
    buffer_finish(&printable);
    free(text);
}

void terminal_end_line(FILE *stream) {
    fputc('\n', stream);
    fflush(stream);
}

/* cJSON's own printer gets the last digit of a large total wrong. */
static void write_value(Buffer *out, const cJSON *value) {
    bool is_object = cJSON_IsObject(value);
    if (is_object || cJSON_IsArray(value)) {
        json_open(out, NULL, is_object ? '{' : '[');
        for (const cJSON *child = value->child; child; child = child->next) {
            if (is_object)
                json_key(out, child->string);
            write_value(out, child);
        }
        json_close(out, is_object ? '}' : ']');
    } else if (cJSON_IsBool(value)) {
        json_bool(out, NULL, cJSON_IsTrue(value));
    } else if (!cJSON_IsNumber(value)) {
        json_text(out, NULL, cJSON_GetStringValue(value));
    } else if (fabs(value->valuedouble) <= EXACT_LIMIT &&
               value->valuedouble == floor(value->valuedouble)) {
        json_integer(out, NULL, (int64_t)value->valuedouble);
    } else {
        char *digits = alloc_format("%.15g", value->valuedouble);
        json_raw(out, NULL, digits);
        free(digits);
    }
}

void terminal_write_json(const cJSON *value) {
    Buffer json = {0};
    write_value(&json, value);
    write_escaping_controls(stdout, buffer_text(&json));
    terminal_end_line(stdout);
    buffer_finish(&json);
}

int terminal_columns(const char *text, int characters) {
    int columns = 0;
    for (int i = 0; i < characters && *text; i++) {
        int32_t character = text_next_character(&text);
        columns += drives_terminal(character) ? 1 : utf8proc_charwidth(character);
    }
    return columns;
}

static void do_nothing(int signal_number) {
    (void)signal_number;
}

char *terminal_ask(const char *prompt, bool secret) {
    struct termios usual;
    struct sigaction on_interrupt;
    bool hidden = secret && tcgetattr(STDIN_FILENO, &usual) == 0;
    if (hidden) {
        /* Ctrl-C must end the read and not the program, which would leave the echo off. */
        sigaction(SIGINT, &(struct sigaction){.sa_handler = do_nothing}, &on_interrupt);
        struct termios silent = usual;
        silent.c_lflag &= ~(tcflag_t)ECHO;
        tcsetattr(STDIN_FILENO, TCSANOW, &silent);
    }
    terminal_write(stderr, STYLE_BOLD, "%s", prompt);
    char *line = NULL;
    size_t capacity = 0;
    bool read = getline(&line, &capacity, stdin) > 0;
    if (hidden) {
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
        sigaction(SIGINT, &on_interrupt, NULL);
    }
    if (hidden || !read || !isatty(STDIN_FILENO))
        terminal_end_line(stderr);
    if (read)
        line[strcspn(line, "\r\n")] = '\0';
    if (read && *line)
        return line;
    free(line);
    return NULL;
}
