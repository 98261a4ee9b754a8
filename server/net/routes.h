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
    Documents documents;
    Throttle *requests; /* both are NULL with the rate limits off */
    Throttle *new_rooms;
} Api;

void routes_handle(Request *request);
