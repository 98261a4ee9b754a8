#include "database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Another process, such as the sqlite3 shell, may hold the write lock for a moment. */
#define BUSY_MILLISECONDS 2000

/* A busy server lets go of it only briefly, so a process beside it tries each millisecond. */
#define VISITOR_TRIES 30000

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

static int try_again_soon(void *context, int tries) {
    (void)context;
    sqlite3_sleep(1);
    return tries < VISITOR_TRIES;
}

Database *database_open_existing(const char *path, Problem *problem) {
    if (access(path, R_OK) != 0) {
        problem_set(problem, PROBLEM_NOT_FOUND, "cannot open %s: %s%s", path, strerror(errno),
                    errno == ENOENT ? ": name the server's folder with --data" : "");
        return NULL;
    }
    Database *database = database_open(path);
    sqlite3_busy_handler(database->connection, try_again_soon, NULL);
    return database;
}

int folder_lock(const char *folder, Problem *problem) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    if (errno == EWOULDBLOCK)
        problem_set(problem, PROBLEM_CONFLICT,
                    "the data folder %s is in use by another server: stop that one, or choose "
                    "another folder with --data",
                    folder);
    else
        problem_set(problem, PROBLEM_UNAVAILABLE, "cannot open the data folder %s: %s", folder,
                    strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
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

int64_t database_number(Database *database, const char *sql) {
    sqlite3_stmt *row = database_query(database, sql, NULL, 0);
    int64_t number = 0;
    while (database_next_row(database, row))
        number = sqlite3_column_int64(row, 0);
    return number;
}

void database_recover(Database *database) {
    if (!sqlite3_get_autocommit(database->connection))
        sqlite3_exec(database->connection, "ROLLBACK", NULL, NULL, NULL);
    database->failed = false;
}
