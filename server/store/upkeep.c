#include "upkeep.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "database.h"

/* A room's use is written down no more often than this. */
#define USE_GRAIN_MILLISECONDS ((int64_t)60 * 60 * 1000)

#define LAST_USE                                                                                   \
    "max(used, created,"                                                                           \
    " coalesce((SELECT time FROM events WHERE room = rooms.id ORDER BY seq DESC LIMIT 1), 0))"

static const char *text_at(sqlite3_stmt *row, int column) {
    return (const char *)sqlite3_column_text(row, column);
}

static void take_rooms(Database *database, sqlite3_stmt *row, Doomed *doomed) {
    while (doomed->count < DOOMED_BATCH && database_next_row(database, row))
        snprintf(doomed->rooms[doomed->count++].text, ROOM_ID_SIZE, "%s", text_at(row, 0));
    sqlite3_reset(row);
}

void store_list_condemned(Database *database, Doomed *doomed) {
    const char *sql = "SELECT room FROM deletions CROSS JOIN rooms ON id = room";
    take_rooms(database, database_query(database, sql, NULL, 0), doomed);
}

void store_list_idle(Database *database, int64_t since, Doomed *doomed) {
    take_rooms(database,
               QUERY(database, "SELECT id FROM rooms WHERE " LAST_USE " < ?", INTEGER(since)),
               doomed);
}

void store_note_use(Database *database, const char *room, int64_t now) {
    RUN(database, "UPDATE rooms SET used = ?2 WHERE id = ?1 AND max(used, created) < ?3",
        TEXT(room), INTEGER(now), INTEGER(now - USE_GRAIN_MILLISECONDS));
}

void store_note_base_url(Database *database, const char *url) {
    RUN(database, "UPDATE server SET base_url = ?1 WHERE base_url != ?1", TEXT(url));
}

Database *store_visit(const char *folder, Problem *problem) {
    char *path = alloc_format("%s/" DATABASE_FILE, folder);
    Database *database = database_open_existing(path, problem);
    if (database && !schema_is_current(database, path, problem)) {
        database_close(database);
        database = NULL;
    }
    if (database)
        database_execute(database, "PRAGMA synchronous = FULL; PRAGMA temp_store = MEMORY");
    free(path);
    return database;
}

bool store_leave(Database *database, Problem *problem) {
    bool fine = !database->failed || REFUSE(problem, PROBLEM_UNAVAILABLE,
                                            "cannot use the store: %s", database->error.message);
    database_close(database);
    return fine;
}

void store_each_room(Database *database, void (*visit)(void *context, const RoomSummary *room),
                     void *context) {
    sqlite3_stmt *row = database_query(database,
                                       "SELECT id, name, created, " LAST_USE " AS last_use,"
                                       " (SELECT count(*) FROM players WHERE room = rooms.id),"
                                       " (SELECT max(n) FROM rolls WHERE room = rooms.id), bytes"
                                       " FROM rooms ORDER BY last_use DESC",
                                       NULL, 0);
    while (database_next_row(database, row))
        visit(context,
              &(RoomSummary){text_at(row, 0), text_at(row, 1), sqlite3_column_int64(row, 2),
                             sqlite3_column_int64(row, 3), sqlite3_column_int64(row, 4),
                             sqlite3_column_int64(row, 5), sqlite3_column_int64(row, 6)});
}

int store_find_room(Database *database, const char *prefix, RoomId *room) {
    Doomed found = {0};
    take_rooms(database,
               QUERY(database, "SELECT id FROM rooms WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2",
                     TEXT(prefix)),
               &found);
    *room = found.rooms[0];
    return (int)found.count;
}

char *store_link_gm(Database *database, const char *room, LinkRecord *link, int64_t now) {
    char *name = NULL;
    database_execute(database, "BEGIN IMMEDIATE");
    sqlite3_stmt *row = QUERY(database,
                              "SELECT p.id, p.name FROM players p JOIN rooms r ON r.id = p.room"
                              " WHERE room = ? AND role = ? ORDER BY p.rowid LIMIT 1",
                              TEXT(room), INTEGER(ROLE_GM));
    if (database_next_row(database, row)) {
        snprintf(link->player, sizeof link->player, "%s", text_at(row, 0));
        name = alloc_string(text_at(row, 1));
        sqlite3_reset(row);
        store_put_link(database, room, link, now);
    }
    database_execute(database, "COMMIT");
    if (!database->failed)
        return name;
    free(name);
    return NULL;
}

char *store_base_url(Database *database) {
    sqlite3_stmt *row = database_query(database, "SELECT base_url FROM server", NULL, 0);
    char *url = alloc_string(database_next_row(database, row) ? text_at(row, 0) : "");
    sqlite3_reset(row);
    return url;
}

void store_condemn(Database *database, const char *room) {
    RUN(database, "INSERT OR IGNORE INTO deletions (room) VALUES (?)", TEXT(room));
}

bool store_delete_unserved(Database *database, const char *folder, const char *room) {
    int lock = folder_lock(folder, &(Problem){0});
    if (lock < 0)
        return false;
    database_execute(database, "BEGIN IMMEDIATE");
    deletion_begin(database, room);
    database_execute(database, "COMMIT");
    close(lock);
    while (deletion_sweep(database))
        continue;
    return true;
}
