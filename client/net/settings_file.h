/* The settings as one JSON tree, and the file that it is kept in step with. */
#pragma once

#include <cJSON.h>

#include "problem.h"

typedef struct {
    char *folder;
    char *path;
    cJSON *tree;     /* has the objects "preferences" and "addresses", and the array "rooms" */
    cJSON *previous; /* the tree before the last read, which a change's arguments may point into */
    int lock;
    Problem trouble; /* once there is any, the file is neither read nor written again */
} SettingsFile;

/* `folder` is NULL for the user's own. */
void settings_file_init(SettingsFile *file, const char *folder);
void settings_file_finish(SettingsFile *file);

void settings_file_read(SettingsFile *file);

/* Change the tree between these two, which keep other clients out. */
void settings_file_begin(SettingsFile *file);
void settings_file_commit(SettingsFile *file);
