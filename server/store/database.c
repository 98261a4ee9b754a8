#include "database.h"

#include <stdlib.h>

/* Another process, such as the sqlite3 shell, may hold the write lock for a moment. */
#define BUSY_MILLISECONDS 2000

static void check(Database *database, int status) {
    if (status == SQLITE_OK || database->failed)
        return;
    database->failed = true;
    problem_set(&database->error, PROBLEM_UNAVAILABLE, "%s", sqlite3_errmsg(database->connection));
}

Database *database_open(const char *path) {
    Database *database = ALLOC(Database, 1);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    check(database, sqlite3_open_v2(path, &database->connection, flags, NULL));
    sqlite3_busy_timeout(alloc_checked(database->connection), BUSY_MILLISECONDS);
    return database;
}

void database_close(Database *database) {
    for (size_t i = 0; i < database->prepared_count; i++)
        sqlite3_finalize(database->prepared[i].statement);
    sqlite3_close(database->connection);
    free(database->prepared);
    free(database);
}

static sqlite3_stmt *prepare(Database *database, const char *sql) {
    for (size_t i = 0; i < database->prepared_count; i++)
        if (database->prepared[i].sql == sql)
            return database->prepared[i].statement;
    sqlite3_stmt *statement = NULL;
    check(database, sqlite3_prepare_v3(database->connection, sql, -1, SQLITE_PREPARE_PERSISTENT,
                                       &statement, NULL));
    if (statement)
        APPEND(database->prepared, database->prepared_count, database->prepared_capacity,
               (Prepared){sql, statement});
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int index, Value value) {
    if (value.type == SQLITE_INTEGER)
        return sqlite3_bind_int64(statement, index, value.number);
    if (value.type == SQLITE_TEXT)
        return sqlite3_bind_text(statement, index, value.bytes, -1, SQLITE_STATIC);
    return sqlite3_bind_blob(statement, index, value.bytes, (int)value.number, SQLITE_STATIC);
}

sqlite3_stmt *database_query(Database *database, const char *sql, const Value *values,
                             size_t count) {
    sqlite3_stmt *statement = database->failed ? NULL : prepare(database, sql);
    for (size_t i = 0; statement && i < count; i++)
        check(database, bind_value(statement, (int)i + 1, values[i]));
    return statement;
}

bool database_next_row(Database *database, sqlite3_stmt *statement) {
    int status = database->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        check(database, status);
    sqlite3_reset(statement);
    return false;
}

void database_execute(Database *database, const char *sql) {
    if (!database->failed)
        check(database, sqlite3_exec(database->connection, sql, NULL, NULL, NULL));
}

void database_recover(Database *database) {
    if (!sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    database->failed = false;
}
