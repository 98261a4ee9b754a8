#include "hand.h"

#include <assert.h>

#include "furniture.h"

/* Dice start on a grid. The widest, a d6, is 27.7 mm from corner to corner. */
#define SPACING 0.03f
#define MAX_COLUMNS 9

/* Metres, m/s and rad/s. */
#define LEAST_HEIGHT 0.09f
#define MOST_HEIGHT 0.15f
#define LEAST_SPEED 0.8f
#define MOST_SPEED 1.2f
#define MOST_LIFT 0.35f
#define MOST_VEER 0.3f
#define SCATTER 0.15f
#define LEAST_SPIN 20.0f
#define MOST_SPIN 40.0f

void hand_cast(Chance *paths, Launch *launches, int count) {
    assert(count >= 1 && count <= HAND_MAX_DICE);
    int columns = 1;
    while (columns < MAX_COLUMNS && columns * columns < 2 * count - 1)
        columns++;
    float heading = chance_below(paths, 2) ? 1 : -1;
    float slack = (TRAY_WIDTH - (float)(columns + 1) * SPACING) / 4;
    float middle = chance_between(paths, -slack, slack);
    float veer = chance_between(paths, -MOST_VEER, MOST_VEER);
    for (int i = 0; i < count; i++) {
        int row = i / columns;
        float across = (float)(i % columns) - (float)(columns - 1) / 2;
        Launch *launch = &launches[i];
        launch->pose.position.x = heading * (((float)row + 1) * SPACING - TRAY_LENGTH / 2);
        launch->pose.position.y = chance_between(paths, LEAST_HEIGHT, MOST_HEIGHT);
        launch->pose.position.z = middle + across * SPACING;
        launch->pose.rotation = chance_rotation(paths);
        launch->velocity.linear.x = heading * chance_between(paths, LEAST_SPEED, MOST_SPEED);
        launch->velocity.linear.y = chance_between(paths, 0, MOST_LIFT);
        launch->velocity.linear.z = veer + chance_between(paths, -SCATTER, SCATTER);
        Vec3 axis = chance_direction(paths);
        launch->velocity.angular = vec3_scale(axis, chance_between(paths, LEAST_SPIN, MOST_SPIN));
    }
}
