/* The tables, and the way from each version of them to the next. docs/storage.md describes them. */
#include <assert.h>
#include <stdlib.h>

#include "database.h"

/* migrations[v] takes a file from version v to v + 1. Once released, one is never edited. */
static const char *const migrations[] = {
    "CREATE TABLE rooms ("
    "  id TEXT PRIMARY KEY, name TEXT NOT NULL, password_hash TEXT, closed INTEGER NOT NULL,"
    "  table_locked INTEGER NOT NULL, created INTEGER NOT NULL,"
    "  bytes INTEGER NOT NULL DEFAULT 0, used INTEGER NOT NULL DEFAULT 0,"
    "  restored INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;"
    "CREATE TABLE deletions (room TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;"
    "CREATE TABLE server (base_url TEXT NOT NULL) STRICT; INSERT INTO server VALUES ('');"
    "CREATE TABLE players ("
    "  room TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, bot_id TEXT,"
    "  role INTEGER NOT NULL, seat INTEGER NOT NULL, color INTEGER NOT NULL, seed BLOB NOT NULL,"
    "  UNIQUE (room, id)) STRICT;"
    "CREATE TABLE tokens ("
    "  room TEXT NOT NULL, player TEXT NOT NULL, hash BLOB NOT NULL,"
    "  UNIQUE (room, player, hash)) STRICT;"
    "CREATE TABLE links ("
    "  room TEXT NOT NULL, hash BLOB NOT NULL, player TEXT NOT NULL, maker TEXT NOT NULL,"
    "  made INTEGER NOT NULL, UNIQUE (room, hash)) STRICT;"
    "CREATE TABLE macros ("
    "  room TEXT, player TEXT, name TEXT, notation TEXT NOT NULL,"
    "  PRIMARY KEY (room, player, name)) STRICT, WITHOUT ROWID;"
    "CREATE TABLE rolls ("
    "  room TEXT NOT NULL, n INTEGER NOT NULL, time INTEGER NOT NULL, player TEXT NOT NULL,"
    "  visibility INTEGER NOT NULL, revealed INTEGER NOT NULL, receipt_secret TEXT NOT NULL,"
    "  next_commitment TEXT NOT NULL, counted BLOB, receipt TEXT NOT NULL, details TEXT NOT NULL,"
    "  UNIQUE (room, n)) STRICT;"
    "CREATE TABLE events ("
    "  room TEXT, seq INTEGER, time INTEGER NOT NULL, type TEXT NOT NULL, roll INTEGER NOT NULL,"
    "  members TEXT, game TEXT, PRIMARY KEY (room, seq)) STRICT, WITHOUT ROWID;"
    "CREATE INDEX game_events ON events (room, seq) WHERE game IS NOT NULL;"
    "CREATE TABLE counts ("
    "  room TEXT, player TEXT, sides INTEGER, value INTEGER, count INTEGER NOT NULL,"
    "  PRIMARY KEY (room, player, sides, value)) STRICT, WITHOUT ROWID;"
    "CREATE TABLE tables ("
    "  room TEXT NOT NULL UNIQUE, next_id INTEGER NOT NULL, poses BLOB) STRICT;"
    "CREATE TABLE objects ("
    "  room TEXT NOT NULL, id INTEGER NOT NULL, description TEXT NOT NULL, mesh BLOB NOT NULL,"
    "  UNIQUE (room, id)) STRICT;"
    "CREATE TABLE answers ("
    "  room TEXT NOT NULL, player TEXT NOT NULL, key TEXT NOT NULL, time INTEGER NOT NULL,"
    "  fingerprint BLOB NOT NULL, status INTEGER NOT NULL, body TEXT NOT NULL,"
    "  UNIQUE (room, player, key)) STRICT;"
    "CREATE TRIGGER object_deleted AFTER DELETE ON objects BEGIN"
    "  UPDATE rooms SET bytes = bytes - 128 - length(old.mesh) WHERE id = old.room; END;"
    "CREATE TRIGGER answer_deleted AFTER DELETE ON answers BEGIN"
    "  UPDATE rooms SET bytes = bytes - 128 - length(CAST(old.body AS BLOB))"
    "  WHERE id = old.room; END;",
};

static_assert(ROW_BYTES == 128, "the triggers take off what sizes.c adds");

#define SCHEMA_VERSION ((int)COUNT_OF(migrations))

static bool check_version(Database *database, const char *path, int version, Problem *problem) {
    bool empty = database_number(database, "SELECT count(*) FROM sqlite_schema") == 0;
    int64_t kind = database_number(database, "PRAGMA application_id");
    bool ours = kind == APPLICATION_ID && version > 0;
    if (kind == BACKUP_APPLICATION_ID)
        return REFUSE(problem, PROBLEM_CONFLICT,
                      "%s is a backup: move it elsewhere, and use `diecast-server restore`", path);
    if (version > SCHEMA_VERSION)
        return REFUSE(problem, PROBLEM_CONFLICT,
                      "%s is from a newer release (its schema is version %d, and this release "
                      "knows up to %d): upgrade diecast-server",
                      path, version, SCHEMA_VERSION);
    if (!ours && !(empty && version == 0))
        return REFUSE(problem, PROBLEM_CONFLICT,
                      "%s is not a diecast database: choose another folder with --data", path);
    return true;
}

bool schema_is_current(Database *database, const char *path, Problem *problem) {
    int version = (int)database_number(database, "PRAGMA user_version");
    if (database->failed)
        return REFUSE(problem, PROBLEM_UNAVAILABLE, "cannot open %s: %s", path,
                      database->error.message);
    return check_version(database, path, version, problem) &&
           (version == SCHEMA_VERSION ||
            REFUSE(problem, PROBLEM_CONFLICT,
                   "%s is from an older release: use that one, or start this server on it first",
                   path));
}

static void migrate(Database *database, int version) {
    database_execute(database, "BEGIN IMMEDIATE");
    for (; version < SCHEMA_VERSION; version++)
        database_execute(database, migrations[version]);
    char *stamp = alloc_format("PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT",
                               APPLICATION_ID, SCHEMA_VERSION);
    database_execute(database, stamp);
    free(stamp);
}

bool schema_prepare(Database *database, const char *path, Problem *problem) {
    /* Closing would otherwise move the log of a file that we refuse into it. */
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    int version = (int)database_number(database, "PRAGMA user_version");
    if (!database->failed && !check_version(database, path, version, problem))
        return false;
    sqlite3_db_config(database->connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);

    database_execute(database, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                               "PRAGMA temp_store = MEMORY;"
                               "PRAGMA journal_size_limit = 33554432");
    /* Or a REPLACE would delete without the triggers. */
    database_execute(database, "PRAGMA recursive_triggers = ON");
    if (version < SCHEMA_VERSION)
        migrate(database, version);
    return !database->failed || REFUSE(problem, PROBLEM_UNAVAILABLE, "cannot open %s: %s", path,
                                       database->error.message);
}
