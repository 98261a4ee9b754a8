#include "grips.h"

#include <math.h>
#include <string.h>

#include "api_limits.h"
#include "audience.h"
#include "room_table.h"

static void end_lease(Member *member) {
    Room *room = member->lease.room;
    if (!room)
        return;
    member->lease.room = NULL;
    TAILQ_REMOVE(&room->rooms->leases, member, lease.link);
    member_release(member);
    room_release(room);
}

static void begin_lease(Room *room, Member *member) {
    member->lease.room = room;
    member->lease.end = rooms_now(room->rooms) + LIMIT_HAND_SECONDS;
    room->holds++;
    member_hold(member);
    TAILQ_INSERT_TAIL(&room->rooms->leases, member, lease.link);
}

void grips_note_gesture(const Task *task, const char *type) {
    Member *member = task->member;
    const Viewer *viewer = task->ask.viewer;
    bool is_leased = member->lease.room && strcmp(type, "move") == 0;
    if (strcmp(type, "grab") == 0) {
        member->hand_viewer = viewer;
        member->hand_dropped = viewer && viewer->closed;
        is_leased = !viewer;
    }
    end_lease(member);
    if (is_leased)
        begin_lease(task->room, member);
}

void grips_drop(Room *room, Member *member) {
    member->hand_viewer = NULL;
    member->hand_dropped = true;
    table_review_hands(room);
    end_lease(member);
}

double grips_advance(Rooms *rooms) {
    for (Member *member; (member = TAILQ_FIRST(&rooms->leases));) {
        if (rooms_now(rooms) < member->lease.end)
            return member->lease.end;
        grips_drop(member->lease.room, member);
    }
    return INFINITY;
}

void grips_finish(Rooms *rooms) {
    for (Member *member; (member = TAILQ_FIRST(&rooms->leases));)
        end_lease(member);
}
