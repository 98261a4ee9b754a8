/* One line on stderr for each notable thing, from any thread. Never log a token, a password, a
 * whole room id (it is the invite), a secret roll, or text that a user wrote. */
#pragma once

typedef enum { LOG_INFO, LOG_WARNING, LOG_ERROR } LogLevel;

__attribute__((format(printf, 2, 3))) void log_line(LogLevel level, const char *format, ...);
