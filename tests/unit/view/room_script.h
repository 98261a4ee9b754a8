/* Feeds a scene what a server would send. JSON is written with single quotes. */
#pragma once

#include <string.h>

#include "alloc.h"
#include "check.h"
#include "json_in.h"
#include "scene.h"

static inline void tell(Scene *scene, Notice notice, const char *quoted) {
    char *text = alloc_string(quoted);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    Problem problem;
    cJSON *json = json_parse(text, strlen(text), &problem);
    assert_non_null(json);
    notice.json = json;
    notice.arrived = scene->now;
    scene_notice(scene, &notice);
    cJSON_Delete(json);
    free(text);
}

#define TELL(scene, notice_type, ...)                                                              \
    do {                                                                                           \
        char *told = alloc_format(__VA_ARGS__);                                                    \
        tell(scene, (Notice){.type = (notice_type)}, told);                                        \
        free(told);                                                                                \
    } while (0)

/* Ana, who is this player, has tray 0; Ben has tray 1. The clock reads 0 at tick 0. */
static inline void welcome(Scene *scene, const char *trays) {
    TELL(scene, NOTICE_WELCOME,
         "{'seq':2,'tick':%d,'you':{'id':'a'},'trays':[%s],'room':{'players':["
         "{'id':'a','name':'Ana','role':'gm','seat':0,'color':'#d9453d','connected':true},"
         "{'id':'b','name':'Ben','role':'player','seat':1,'color':'#3f7fe0','connected':true}]}}",
         (int)(scene->now * TICKS_PER_SECOND), trays);
}

/* A d6 that lies at a place in its tray from now on. */
static inline void add_die(Scene *scene, int id, int roll, int tray, Vec3 place) {
    uint32_t tick = (uint32_t)(scene->now * TICKS_PER_SECOND);
    TELL(scene, NOTICE_MESSAGE,
         "{'type':'body.added','id':%d,'shape':'d6','sides':6,'roll':%d,'tray':%d,'tick':%u}", id,
         roll, tray, tick);
    FrameBody body = {(uint32_t)id, {pose_apply(tray_pose(tray), place), QUAT_IDENTITY}};
    Frame frame = {CHANNEL_OF_TRAY(tray), tick, .body_count = 1, .bodies = &body};
    scene_notice(scene, &(Notice){NOTICE_FRAME, scene->now, .frame = frame});
}

static inline void land(Scene *scene, int roll) {
    TELL(scene, NOTICE_MESSAGE, "{'type':'roll.landed','n':%d,'tick':%d}", roll,
         (int)(scene->now * TICKS_PER_SECOND));
}

static inline int enter_room(void **state) {
    Scene *scene = *state = ALLOC(Scene, 1);
    scene_init(scene);
    welcome(scene, "");
    return 0;
}

static inline int leave_room(void **state) {
    scene_finish(*state);
    free(*state);
    return 0;
}

/* Lets a second pass. */
static inline int cues_in_a_second(Scene *scene, CueKind kind) {
    int cues = 0;
    for (int i = 0; i < TICKS_PER_SECOND; i++) {
        scene_advance(scene, scene->now + 1.0 / TICKS_PER_SECOND);
        for (size_t j = 0; j < scene->cue_count; j++)
            cues += scene->cues[j].kind == kind;
    }
    return cues;
}

#define IN_ROOM(test) cmocka_unit_test_setup_teardown(test, enter_room, leave_room)
