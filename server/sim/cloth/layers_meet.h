/* Finds where particles touch the triangles of one patch. */
#pragma once

#include "cloth.h"
#include "patches.h"

typedef struct {
    Passage passage; /* the patch's, grown by the reach */
    Cloth *host;
    const Patch *patch; /* of the host */
    Cloth *cloth;       /* whose particles they are */
    float reach;        /* m */
} Meeting;

/* Records the touches of the particles that those patches own. */
WIDE_DECLARE(layers_meet, const Meeting *meeting, Patch *const *patches, int count);
