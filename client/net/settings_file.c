#include "settings_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "alloc.h"
#include "buffer.h"
#include "json_get.h"
#include "json_in.h"

#define SETTINGS_VERSION 1
#define EMPTY_SETTINGS "{\"version\":1,\"preferences\":{},\"addresses\":{},\"rooms\":[]}"

static void give_up(SettingsFile *file, const char *why) {
    problem_set(&file->trouble, PROBLEM_UNAVAILABLE,
                "settings and tokens are not being saved, because of %s: %s", file->path, why);
}

static char *user_folder(void) {
    const char *config = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    if (config && *config == '/')
        return alloc_format("%s/diecast", config);
    return home && *home ? alloc_format("%s/.config/diecast", home) : NULL;
}

void settings_file_init(SettingsFile *file, const char *folder) {
    *file = (SettingsFile){.tree = alloc_checked(cJSON_Parse(EMPTY_SETTINGS)), .lock = -1};
    file->folder = folder ? alloc_string(folder) : user_folder();
    file->path =
        alloc_format("%s/settings.json", file->folder ? file->folder : "~/.config/diecast");
    if (!file->folder)
        give_up(file, "neither XDG_CONFIG_HOME nor HOME is set");
    settings_file_read(file);
}

void settings_file_finish(SettingsFile *file) {
    cJSON_Delete(file->tree);
    cJSON_Delete(file->previous);
    free(file->folder);
    free(file->path);
}

static const char *fault_of(const cJSON *tree) {
    int64_t version = json_get_integer(tree, "version", 0);
    if (version > SETTINGS_VERSION)
        return "a newer release of diecast wrote it; upgrade this one";
    if (version != SETTINGS_VERSION || !cJSON_IsObject(json_get(tree, "preferences")) ||
        !cJSON_IsObject(json_get(tree, "addresses")) || !cJSON_IsArray(json_get(tree, "rooms")))
        return "it is damaged; mend it, or move it away to start afresh";
    return NULL;
}

static void take_text(SettingsFile *file, const Buffer *text) {
    Problem problem;
    cJSON *tree = json_parse(buffer_text(text), text->size, &problem);
    const char *fault = fault_of(tree);
    if (fault) {
        give_up(file, fault);
        cJSON_Delete(tree);
        return;
    }
    cJSON_Delete(file->previous);
    file->previous = file->tree;
    file->tree = tree;
}

void settings_file_read(SettingsFile *file) {
    if (file->trouble.code)
        return;
    FILE *stream = fopen(file->path, "re");
    if (!stream) {
        if (errno != ENOENT)
            give_up(file, strerror(errno));
        return;
    }
    Buffer text = {0};
    char chunk[BUFSIZ];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        buffer_append(&text, chunk, size);
    if (ferror(stream))
        give_up(file, strerror(errno));
    else
        take_text(file, &text);
    buffer_finish(&text);
    fclose(stream);
}

/* Any failure shows when the lock is opened. */
static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

void settings_file_begin(SettingsFile *file) {
    if (file->trouble.code)
        return;
    make_folders(file->path);
    /* Each change replaces the file, and the folder may be a server's too, which locks it. */
    char *lock = alloc_format("%s/settings.lock", file->folder);
    file->lock = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    free(lock);
    if (file->lock < 0 || TEMP_FAILURE_RETRY(flock(file->lock, LOCK_EX)) != 0)
        give_up(file, strerror(errno));
    settings_file_read(file);
}

static void write_tree(SettingsFile *file) {
    char *text = alloc_checked(cJSON_Print(file->tree));
    char *draft = alloc_format("%s.XXXXXX", file->path);
    int descriptor = mkostemp(draft, O_CLOEXEC); /* with mode 0600 */
    if (descriptor < 0 || dprintf(descriptor, "%s\n", text) < 0 || fsync(descriptor) != 0 ||
        rename(draft, file->path) != 0) {
        give_up(file, strerror(errno));
        unlink(draft);
    }
    if (descriptor >= 0)
        close(descriptor);
    free(draft);
    free(text);
}

void settings_file_commit(SettingsFile *file) {
    if (!file->trouble.code)
        write_tree(file);
    if (file->lock >= 0)
        close(file->lock);
    file->lock = -1;
}
