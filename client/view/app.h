/* The window's loop: events, the network, the scene, a frame; and sleep while nothing moves. */
#pragma once

#include "options.h"

/* Runs until the window is closed. False if it could not start. */
bool app_run(const Options *options, Problem *problem);
