#include "furniture.h"

#include <assert.h>

#define TRAY_GAP 0.02f     /* between a tray's wall and the table's rim */
#define TRAY_SPACING 0.54f /* between the centres of neighbours along a long side */

Pose tray_pose(int tray) {
    const float out = TABLE_RIM_THICKNESS + TRAY_GAP + TRAY_WALL_THICKNESS + TRAY_WIDTH / 2;
    const float x = TABLE_LENGTH / 2 + out;
    const float z = TABLE_WIDTH / 2 + out;
    const float half = sqrtf(0.5f);
    const Quat south = QUAT_IDENTITY, north = {0, 1, 0, 0};
    const Quat east = {0, half, 0, half}, west = {0, -half, 0, half};
    /* In the order that seats fill, so that a few players sit across from each other. */
    const Pose poses[TRAY_COUNT] = {
        {{0, 0, z}, south},
        {{0, 0, -z}, north},
        {{x, 0, 0}, east},
        {{-x, 0, 0}, west},
        {{TRAY_SPACING, 0, z}, south},
        {{-TRAY_SPACING, 0, -z}, north},
        {{-TRAY_SPACING, 0, z}, south},
        {{TRAY_SPACING, 0, -z}, north},
    };
    assert(tray >= 0 && tray < TRAY_COUNT);
    return poses[tray];
}
