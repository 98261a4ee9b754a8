/* diecast-server simulate: runs a scene file, and prints what came of it. */
#include <errno.h>
#include <getopt.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json_in.h"
#include "scene.h"
#include "subcommands.h"

/* Enough for a table full of meshes, written out with indentation. */
#define MAX_SCENE_MIB 256

static const char name[] = "simulate";

static const char usage[] =
    "usage: diecast-server simulate SCENE.json|-\n\n"
    "Runs a scene on an empty table, with no network or clock, and prints\n"
    "{\"results\":[...],\"objects\":[...],\"hash\":\"...\"}. A scene is\n\n"
    "  {\"seed\":\"any text\",\"steps\":[...]}\n\n"
    "and a step is a roll or a table command, {\"type\":\"wait\",\"seconds\":2} or\n"
    "{\"type\":\"snapshot\"}. A refused step ends it with status 1.\n";

static bool read_scene(const char *path, Buffer *text, Problem *problem) {
    const size_t most = (size_t)MAX_SCENE_MIB << 20;
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char block[BUFSIZ];
    for (size_t size; file && text->size <= most && (size = fread(block, 1, sizeof block, file));)
        buffer_append(text, block, size);
    int error = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (error)
        return REFUSE(problem, PROBLEM_NOT_FOUND, "%s", strerror(error));
    return text->size <= most ||
           REFUSE(problem, PROBLEM_TOO_LARGE, "it is past the limit of %d MiB", MAX_SCENE_MIB);
}

static int simulate(const char *path) {
    Problem problem;
    Buffer text = {0}, out = {0};
    cJSON *scene =
        read_scene(path, &text, &problem) ? json_parse(text.data, text.size, &problem) : NULL;
    buffer_finish(&text);
    DiceBag *bag = dice_bag_create();
    bool done = scene && scene_run(bag, scene, &out, &problem);
    if (done && (puts(out.data) == EOF || fflush(stdout) == EOF))
        done =
            REFUSE(&problem, PROBLEM_UNAVAILABLE, "cannot write the result: %s", strerror(errno));
    dice_bag_destroy(bag);
    cJSON_Delete(scene);
    buffer_finish(&out);
    if (done)
        return EXIT_SUCCESS;
    problem_set(&problem, problem.code, "%s: %s", strcmp(path, "-") == 0 ? "standard input" : path,
                problem.message);
    return subcommand_fail(name, problem.message);
}

int cmd_simulate(int argc, char **argv) {
    static const struct option options[] = {{"help", no_argument, NULL, 'h'}, {0}};
    int option = getopt_long(argc, argv, "h", options, NULL);
    if (option == 'h') {
        fputs(usage, stdout);
        return EXIT_SUCCESS;
    }
    if (option != -1 || optind != argc - 1)
        return subcommand_misused(name, "name one scene file, or - for standard input");
    if (sodium_init() < 0)
        return subcommand_fail(name, "libsodium cannot start");
    return simulate(argv[optind]);
}
