#include "log.h"

#include <stdarg.h>
#include <stdio.h>

#include "timestamp.h"

#define LINE_SIZE 1024

void log_line(LogLevel level, const char *format, ...) {
    static const char *const levels[] = {"info", "warning", "error"};
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s %s: %s\n", timestamp_of(timestamp_now()).text, levels[level], line);
}
