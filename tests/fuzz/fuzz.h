/* What the fuzz targets share. A target aborts when something that must hold for any input does
 * not; the sanitizers see to the rest. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "buffer.h"
#include "problem.h"
#include "quat.h"

/* libFuzzer's own interface, which has no C header. */
int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

/* What is left of an input. */
typedef struct {
    const uint8_t *data;
    size_t size;
} Input;

/* Past the end these give zeros. */
uint8_t input_byte(Input *input);
void input_bytes(Input *input, void *bytes, size_t size);

/* Replaces `line` with the next, less its line break. False at the end. */
bool input_line(Input *input, Buffer *line);

/* A number below `bound`, from a stream that `state` stands for. */
uint32_t draw_below(uint64_t *state, uint32_t bound);

/* Makes libsodium's random bytes start over, so that an input does the same each time. */
void random_bytes_rewind(void);

/* A refusal has a code, and a message in UTF-8. */
void check_refusal(const Problem *problem);

/* What can be drawn: finite, and turned by a unit quaternion. */
void check_point(Vec3 point);
void check_pose(Pose pose);

/* A mutator for inputs with a JSON value on each line. Most of its changes leave them JSON. */
size_t mutate_json_lines(uint8_t *data, size_t size, size_t most, unsigned seed);

/* A compact JWS of any header and payload, to free(), and the public key that signs them all. */
char *sign_anything(const Buffer *header, const Buffer *payload);
const char *signer_of_anything(void);
