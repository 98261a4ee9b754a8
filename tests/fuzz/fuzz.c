#include "fuzz.h"

#include <sodium.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "receipt.h"
#include "text.h"

/* libsodium's source of random bytes takes no context. */
static atomic_uint_fast64_t draw_count;

void input_bytes(Input *input, void *bytes, size_t size) {
    size_t taken = size < input->size ? size : input->size;
    memset(bytes, 0, size);
    memcpy(bytes, input->data, taken);
    input->data += taken;
    input->size -= taken;
}

uint8_t input_byte(Input *input) {
    uint8_t byte;
    input_bytes(input, &byte, 1);
    return byte;
}

bool input_line(Input *input, Buffer *line) {
    buffer_truncate(line, 0);
    if (!input->size)
        return false;
    const uint8_t *end = memchr(input->data, '\n', input->size);
    size_t size = end ? (size_t)(end - input->data) : input->size;
    buffer_append(line, input->data, size);
    input->data += size + (end != NULL);
    input->size -= size + (end != NULL);
    return true;
}

/* Knuth's MMIX generator, whose high bits are the good ones. */
uint32_t draw_below(uint64_t *state, uint32_t bound) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*state >> 32) * bound >> 32);
}

static void fill_bytes(void *bytes, size_t size) {
    uint64_t seed[randombytes_SEEDBYTES / sizeof(uint64_t)] = {draw_count++};
    randombytes_buf_deterministic(bytes, size, (const uint8_t *)seed);
}

static uint32_t draw_word(void) {
    uint32_t word;
    fill_bytes(&word, sizeof word);
    return word;
}

void random_bytes_rewind(void) {
    draw_count = 0;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    static randombytes_implementation repeatable = {.random = draw_word, .buf = fill_bytes};
    randombytes_set_implementation(&repeatable);
    if (sodium_init() < 0)
        abort();
    return 0;
}

void check_refusal(const Problem *problem) {
    assert(problem->code > PROBLEM_NONE && problem->code < PROBLEM_CODE_COUNT);
    assert(*problem->message && text_is_utf8(problem->message, strlen(problem->message)));
}

void check_point(Vec3 point) {
    assert(isfinite(point.x) && isfinite(point.y) && isfinite(point.z));
}

void check_pose(Pose pose) {
    check_point(pose.position);
    assert(fabsf(quat_dot(pose.rotation, pose.rotation) - 1) < 1e-3f);
}

static const ReceiptKey *test_key(void) {
    static ReceiptKey key;
    if (!*key.text)
        receipt_key_from_seed(&key, (uint8_t[KEY_SEED_BYTES]){0});
    return &key;
}

const char *signer_of_anything(void) {
    return test_key()->text;
}

static void append_base64url(Buffer *out, const void *bytes, size_t size) {
    const int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    size_t room = sodium_base64_encoded_len(size, variant);
    char *text = ALLOC(char, room);
    buffer_append_text(out, sodium_bin2base64(text, room, bytes, size, variant));
    free(text);
}

char *sign_anything(const Buffer *header, const Buffer *payload) {
    Buffer out = {0};
    append_base64url(&out, buffer_text(header), header->size);
    buffer_append_byte(&out, '.');
    append_base64url(&out, buffer_text(payload), payload->size);
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)out.data, out.size, test_key()->secret);
    buffer_append_byte(&out, '.');
    append_base64url(&out, signature, sizeof signature);
    return buffer_take(&out);
}
