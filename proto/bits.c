#include "bits.h"

#define VARINT_BITS 7

void bits_write(BitWriter *writer, uint32_t value, int count) {
    writer->waiting |= (value & ((UINT64_C(1) << count) - 1)) << writer->waiting_count;
    for (writer->waiting_count += count; writer->waiting_count >= 8; writer->waiting_count -= 8) {
        buffer_append_byte(writer->out, (uint8_t)writer->waiting);
        writer->waiting >>= 8;
    }
}

uint32_t bits_read(BitReader *reader, int count) {
    size_t first = reader->position / 8;
    size_t end = (reader->position + count + 7) / 8;
    if (end > reader->size) {
        reader->failed = true;
        return 0;
    }
    uint64_t window = 0;
    for (size_t i = first; i < end; i++)
        window |= (uint64_t)reader->bytes[i] << 8 * (i - first);
    window >>= reader->position % 8;
    reader->position += count;
    return (uint32_t)(window & ((UINT64_C(1) << count) - 1));
}

int32_t bits_read_signed(BitReader *reader, int count) {
    int64_t sign = (INT64_C(1) << count) / 2;
    return (int32_t)((bits_read(reader, count) ^ sign) - sign);
}

void bits_write_gamma(BitWriter *writer, uint32_t value) {
    uint64_t code = (uint64_t)value + 1;
    int length = 63 - __builtin_clzll(code);
    bits_write(writer, 0, length);
    bits_write(writer, 1, 1);
    bits_write(writer, (uint32_t)code, length);
}

static uint32_t narrowed(BitReader *reader, uint64_t value) {
    reader->failed |= value > UINT32_MAX;
    return (uint32_t)value;
}

uint32_t bits_read_gamma(BitReader *reader) {
    for (int length = 0; length <= 32; length++)
        if (bits_read(reader, 1))
            return narrowed(reader, (UINT64_C(1) << length) + bits_read(reader, length) - 1);
    reader->failed = true;
    return 0;
}

void bits_write_varint(BitWriter *writer, uint32_t value) {
    do {
        bits_write(writer, value, VARINT_BITS);
        value >>= VARINT_BITS;
        bits_write(writer, value != 0, 1);
    } while (value);
}

uint32_t bits_read_varint(BitReader *reader) {
    uint64_t value = 0;
    for (int shift = 0; shift < 32; shift += VARINT_BITS) {
        value |= (uint64_t)bits_read(reader, VARINT_BITS) << shift;
        if (!bits_read(reader, 1))
            return narrowed(reader, value);
    }
    reader->failed = true;
    return 0;
}

void bits_flush(BitWriter *writer) {
    bits_write(writer, 0, (8 - writer->waiting_count) % 8);
}

void bits_skip_bytes(BitReader *reader, size_t count) {
    size_t next = (reader->position + 7) / 8;
    if (count > reader->size - next)
        reader->failed = true;
    else
        reader->position = 8 * (next + count);
}

bool bits_at_end(const BitReader *reader) {
    return reader->position == 8 * reader->size;
}
