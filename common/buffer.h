/* A growing run of bytes, for text and binary alike. A zeroed Buffer is empty. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *data; /* NULL, or followed by a NUL that `size` does not count */
    size_t size;
    size_t capacity;
} Buffer;

void buffer_append(Buffer *buffer, const void *bytes, size_t size);
void buffer_append_byte(Buffer *buffer, uint8_t byte);
void buffer_append_text(Buffer *buffer, const char *text);
__attribute__((format(printf, 2, 3))) void buffer_format(Buffer *buffer, const char *format, ...);

/* Numbers in decimal, much faster than buffer_format. The second writes scaled / 10^decimals (up to
 * 18), with no trailing zeros. */
void buffer_append_integer(Buffer *buffer, int64_t value);
void buffer_append_decimal(Buffer *buffer, int64_t scaled, int decimals);

/* The contents as a C string, never NULL. */
const char *buffer_text(const Buffer *buffer);

/* Keeps only the first `size` bytes. */
void buffer_truncate(Buffer *buffer, size_t size);

/* Drops the first `size` bytes. */
void buffer_consume(Buffer *buffer, size_t size);

/* Hands the contents to the caller, to free(), and leaves the buffer empty. */
char *buffer_take(Buffer *buffer);

void buffer_finish(Buffer *buffer);
