#include "key_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_FILE KEY_FILE ".new"

/* By way of a draft, so that a crash never leaves half a key. */
bool key_file_write(int folder, const uint8_t secret[KEY_FILE_BYTES]) {
    int file =
        openat(folder, DRAFT_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    errno = ENOSPC; /* what a short write means */
    bool written = write(file, secret, KEY_FILE_BYTES) == KEY_FILE_BYTES && fsync(file) == 0;
    close(file);
    return written && renameat(folder, DRAFT_FILE, folder, KEY_FILE) == 0 && fsync(folder) == 0;
}

static bool load(const char *folder, bool may_draw, uint8_t *secret, Problem *problem) {
    int place = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int file = place < 0 ? -1 : openat(place, KEY_FILE, O_RDONLY | O_CLOEXEC);
    const char *fault = NULL;
    if (file >= 0) {
        if (read(file, secret, KEY_FILE_BYTES) != KEY_FILE_BYTES || read(file, &(char){0}, 1) != 0)
            fault = "it is not 32 bytes long: restore it from a backup";
        close(file);
    } else if (may_draw && place >= 0 && errno == ENOENT) {
        randombytes_buf(secret, KEY_FILE_BYTES);
        fault = key_file_write(place, secret) ? NULL : strerror(errno);
    } else {
        fault = strerror(errno);
    }
    if (place >= 0)
        close(place);
    return !fault || REFUSE(problem, PROBLEM_UNAVAILABLE, "cannot use the key %s/" KEY_FILE ": %s",
                            folder, fault);
}

bool key_file_load(const char *folder, uint8_t secret[KEY_FILE_BYTES], Problem *problem) {
    return load(folder, true, secret, problem);
}

bool key_file_read(const char *folder, uint8_t secret[KEY_FILE_BYTES], Problem *problem) {
    return load(folder, false, secret, problem);
}
