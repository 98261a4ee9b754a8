/* The secret behind the key that signs receipts: the file `signing.key` in the data folder. */
#pragma once

#include <stdint.h>

#include "problem.h"

#define KEY_FILE "signing.key"
#define KEY_FILE_BYTES 32

/* Reads it, or on first start draws it and makes it durable, readable by its owner alone. */
bool key_file_load(const char *folder, uint8_t secret[KEY_FILE_BYTES], Problem *problem);

/* Only reads it. */
bool key_file_read(const char *folder, uint8_t secret[KEY_FILE_BYTES], Problem *problem);

/* Makes it durable in an open folder. Sets errno if it fails. */
bool key_file_write(int folder, const uint8_t secret[KEY_FILE_BYTES]);
