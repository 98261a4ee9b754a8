/* Numbers packed bit to bit, lowest bit first. */
#pragma once

#include <stdbool.h>

#include "buffer.h"

/* Start with only `out` set, and end with bits_flush. */
typedef struct {
    Buffer *out;
    uint64_t waiting;
    int waiting_count;
} BitWriter;

/* Reading past the end gives zeros and sets `failed`, which stays set: check it once, at the end.
 */
typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t position; /* in bits */
    bool failed;
} BitReader;

/* The lowest `count` bits, up to 32. Signed numbers are two's complement. */
void bits_write(BitWriter *writer, uint32_t value, int count);
uint32_t bits_read(BitReader *reader, int count);
int32_t bits_read_signed(BitReader *reader, int count);

/* Elias's gamma code, in which small numbers are short: 0 takes one bit. */
void bits_write_gamma(BitWriter *writer, uint32_t value);
uint32_t bits_read_gamma(BitReader *reader);

/* LEB128: seven bits to a byte. */
void bits_write_varint(BitWriter *writer, uint32_t value);
uint32_t bits_read_varint(BitReader *reader);

/* Fills the last byte with zeros. */
void bits_flush(BitWriter *writer);

/* Skips the rest of this byte, and `count` more. */
void bits_skip_bytes(BitReader *reader, size_t count);
bool bits_at_end(const BitReader *reader);
