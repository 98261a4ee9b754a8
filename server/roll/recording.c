#include <stdlib.h>

#include "alloc.h"
#include "recorder.h"

/* While recording, this many frames are halved. The final thinning then has two or more frames to
 * each one that it keeps, so the pace that is left is nearly even. */
#define WORKING_FRAMES (4 * RECORDING_MAX_FRAMES)

/* More impacts than this in one frame sound like one. */
#define FRAME_MAX_IMPACTS 8

/* Where a frame's cues and poses end; they start where those of the frame before end. */
typedef struct {
    size_t cues, poses;
} FrameEnd;

typedef struct {
    Cue *cues;
    size_t cue_count, cue_capacity;
    RecordedPose *poses;
    size_t pose_count, pose_capacity;
    FrameEnd *ends;
    size_t frame_count, frame_capacity;
} Frames;

struct Recording {
    Frames kept;
    Frames open; /* the frames that will be merged into the next one kept */
    size_t pace; /* how many those are */
};

static void frames_finish(Frames *frames) {
    free(frames->cues);
    free(frames->poses);
    free(frames->ends);
    *frames = (Frames){0};
}

static void end_frame(Frames *frames) {
    APPEND(frames->ends, frames->frame_count, frames->frame_capacity,
           (FrameEnd){frames->cue_count, frames->pose_count});
}

static FrameEnd frame_start(const Frames *frames, size_t index) {
    return index ? frames->ends[index - 1] : (FrameEnd){0};
}

/* The speed of the softest impact that is loud enough to keep. */
static float impact_threshold(const Frames *frames, FrameEnd start, FrameEnd end) {
    float loudest[FRAME_MAX_IMPACTS] = {0};
    for (size_t i = start.cues; i < end.cues; i++) {
        float speed = frames->cues[i].type == CUE_IMPACT ? frames->cues[i].impact.speed : 0;
        for (int rank = 0; rank < FRAME_MAX_IMPACTS && speed > 0; rank++) {
            float softer = float_min(speed, loudest[rank]);
            loudest[rank] = float_max(speed, loudest[rank]);
            speed = softer;
        }
    }
    return loudest[FRAME_MAX_IMPACTS - 1];
}

static void merge_cues(Frames *to, const Frames *from, FrameEnd start, FrameEnd end) {
    float threshold = impact_threshold(from, start, end);
    for (size_t i = start.cues; i < end.cues; i++)
        if (from->cues[i].type == CUE_ADDED)
            APPEND(to->cues, to->cue_count, to->cue_capacity, from->cues[i]);
    for (size_t i = start.cues; i < end.cues; i++) {
        const Cue *cue = &from->cues[i];
        if (cue->type != CUE_ADDED && (cue->type != CUE_IMPACT || cue->impact.speed >= threshold))
            APPEND(to->cues, to->cue_count, to->cue_capacity, *cue);
    }
}

/* Keeps each body's last pose. `to` has room, and those from `first` on are sorted. */
static void merge_pose(Frames *to, size_t first, RecordedPose pose) {
    size_t low = first, high = to->pose_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (to->poses[middle].body < pose.body)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == to->pose_count || to->poses[low].body != pose.body)
        for (size_t i = to->pose_count++; i > low; i--)
            to->poses[i] = to->poses[i - 1];
    to->poses[low] = pose;
}

/* Appends frames `first` up to `last` as one. */
static void merge(Frames *to, const Frames *from, size_t first, size_t last) {
    FrameEnd start = frame_start(from, first), end = frame_start(from, last);
    merge_cues(to, from, start, end);
    size_t first_pose = to->pose_count;
    RESERVE(to->poses, to->pose_capacity, first_pose + end.poses - start.poses);
    for (size_t i = start.poses; i < end.poses; i++)
        merge_pose(to, first_pose, from->poses[i]);
    end_frame(to);
}

static void thin(Frames *frames, size_t count) {
    Frames thinned = {0};
    for (size_t i = 0; i < count; i++)
        merge(&thinned, frames, i * frames->frame_count / count,
              (i + 1) * frames->frame_count / count);
    frames_finish(frames);
    *frames = thinned;
}

static void keep_open_frames(Recording *recording) {
    Frames *open = &recording->open;
    merge(&recording->kept, open, 0, open->frame_count);
    open->cue_count = open->pose_count = open->frame_count = 0;
}

Recording *recorder_create(void) {
    Recording *recording = ALLOC(Recording, 1);
    recording->pace = 1;
    return recording;
}

void recorder_cue(Recording *recording, Cue cue) {
    APPEND(recording->open.cues, recording->open.cue_count, recording->open.cue_capacity, cue);
}

void recorder_pose(Recording *recording, uint32_t body, Pose pose) {
    APPEND(recording->open.poses, recording->open.pose_count, recording->open.pose_capacity,
           (RecordedPose){body, pose});
}

void recorder_end_frame(Recording *recording) {
    end_frame(&recording->open);
    if (recording->open.frame_count == recording->pace)
        keep_open_frames(recording);
    if (recording->kept.frame_count == WORKING_FRAMES) {
        thin(&recording->kept, WORKING_FRAMES / 2);
        recording->pace *= 2;
    }
}

void recorder_close(Recording *recording) {
    if (recording->open.frame_count > 0)
        keep_open_frames(recording);
    frames_finish(&recording->open);
    if (recording->kept.frame_count > RECORDING_MAX_FRAMES)
        thin(&recording->kept, RECORDING_MAX_FRAMES);
}

void recording_destroy(Recording *recording) {
    if (!recording)
        return;
    frames_finish(&recording->kept);
    frames_finish(&recording->open);
    free(recording);
}

size_t recording_frame_count(const Recording *recording) {
    return recording->kept.frame_count;
}

RecordedFrame recording_frame(const Recording *recording, size_t index) {
    const Frames *frames = &recording->kept;
    FrameEnd start = frame_start(frames, index), end = frames->ends[index];
    return (RecordedFrame){end.cues - start.cues, frames->cues + start.cues,
                           end.poses - start.poses, frames->poses + start.poses};
}
