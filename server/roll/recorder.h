/* Making a Recording. Memory stays bounded however long the throw is: whenever there are too many
 * frames, neighbours are merged. */
#pragma once

#include "recording.h"

Recording *recorder_create(void);

void recorder_cue(Recording *recording, Cue cue);

/* Within a frame, by rising id. */
void recorder_pose(Recording *recording, uint32_t body, Pose pose);

void recorder_end_frame(Recording *recording);

/* Thins it to RECORDING_MAX_FRAMES. Nothing more may be added. */
void recorder_close(Recording *recording);
