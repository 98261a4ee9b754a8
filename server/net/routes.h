/* The REST API: which request goes where, and how a Reply looks in HTTP. */
#pragma once

#include "documents.h"
#include "http.h"
#include "peers.h"
#include "throttle.h"

/* The `context` of each request. */
typedef struct {
    Rooms *rooms;
    Peers *peers;
    Crowd *crowd;
    Documents documents;
    Throttle *requests; /* both are NULL with the rate limits off */
    Throttle *new_rooms;
    Rate complaints;
} Api;

/* A listener's `handle` and `size_up`. */
void routes_handle(Request *request);
void routes_size_up(Request *request);
