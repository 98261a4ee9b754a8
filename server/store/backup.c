#include "backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "database.h"
#include "key_file.h"
#include "timestamp.h"
#include "upkeep.h"

#define COPY_BYTES ((size_t)64 * 1024)

/* A file that is being made, under a name of its own. */
typedef struct {
    char *path;
    int file;
} Draft;

static bool refuse_errno(Problem *problem, const char *verb, const char *path) {
    return REFUSE(problem, PROBLEM_UNAVAILABLE, "cannot %s %s: %s", verb, path, strerror(errno));
}

/* Call draft_finish whatever this returns. */
static bool draft_begin(Draft *draft, const char *folder, Problem *problem) {
    draft->path = alloc_format("%s/diecast-draft-XXXXXX", folder);
    draft->file = mkostemp(draft->path, O_CLOEXEC);
    return draft->file >= 0 || refuse_errno(problem, "write in", folder);
}

static void draft_finish(Draft *draft) {
    if (draft->file >= 0) {
        unlink(draft->path);
        close(draft->file);
    }
    free(draft->path);
}

static bool draft_publish(const Draft *draft, const char *folder, const char *path,
                          Problem *problem) {
    int place = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool done = (place >= 0 && fsync(draft->file) == 0 && rename(draft->path, path) == 0 &&
                 fsync(place) == 0) ||
                refuse_errno(problem, "write", path);
    if (place >= 0)
        close(place);
    return done;
}

/* Sets errno if it fails. */
static bool copy_bytes(int from, int to) {
    char block[COPY_BYTES];
    ssize_t size;
    while ((size = read(from, block, sizeof block)) > 0)
        for (ssize_t done = 0, written; done < size; done += written)
            if ((written = write(to, block + done, (size_t)(size - done))) < 0)
                return false;
    return size == 0;
}

static bool is_backup(Database *database) {
    return database_number(database, "PRAGMA application_id") == BACKUP_APPLICATION_ID;
}

static void mark_as(Database *database, int application_id) {
    char *sql = alloc_format("PRAGMA application_id = %d", application_id);
    database_execute(database, sql);
    free(sql);
}

static bool may_replace(const char *path, Problem *problem) {
    struct stat status;
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
        return true;
    Database *old = S_ISREG(status.st_mode) ? database_open_existing(path, problem) : NULL;
    bool replaceable = old && is_backup(old);
    if (old)
        database_close(old);
    return replaceable ||
           REFUSE(problem, PROBLEM_CONFLICT,
                  "%s exists, and is not a backup: name a new file, or - for standard output",
                  path);
}

static bool fill_backup(const char *folder, const Draft *draft, int64_t *room_count,
                        Problem *problem) {
    Database *database = store_visit(folder, problem);
    if (!database)
        return false;
    RUN(database, "VACUUM INTO ?", TEXT(draft->path));
    uint8_t secret[KEY_FILE_BYTES];
    if (!store_leave(database, problem) || !key_file_read(folder, secret, problem))
        return false;
    Database *copy = database_open(draft->path);
    database_execute(copy, "PRAGMA journal_mode = OFF;"
                           "CREATE TABLE signing_key (secret BLOB NOT NULL) STRICT");
    RUN(copy, "INSERT INTO signing_key (secret) VALUES (?)", BLOB(secret, sizeof secret));
    mark_as(copy, BACKUP_APPLICATION_ID);
    *room_count = database_number(copy, "SELECT count(*) FROM rooms");
    return store_leave(copy, problem);
}

bool backup_write(const char *folder, const char *path, int64_t *room_count, Problem *problem) {
    bool is_piped = strcmp(path, "-") == 0;
    if (!is_piped && !may_replace(path, problem))
        return false;
    char *parts = alloc_string(path);
    const char *beside = is_piped ? folder : dirname(parts);
    Draft draft;
    bool done =
        draft_begin(&draft, beside, problem) && fill_backup(folder, &draft, room_count, problem);
    if (done && is_piped) {
        /* A closed pipe may end the process. */
        unlink(draft.path);
        done = copy_bytes(draft.file, STDOUT_FILENO) ||
               refuse_errno(problem, "write to", "standard output");
    } else if (done) {
        done = draft_publish(&draft, beside, path, problem);
    }
    draft_finish(&draft);
    free(parts);
    return done;
}

static bool copy_in(const char *path, const Draft *draft, Problem *problem) {
    int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    bool done = (file >= 0 && copy_bytes(file, draft->file)) || refuse_errno(problem, "copy", path);
    if (file >= 0)
        close(file);
    return done;
}

static bool take_key(Database *database, uint8_t secret[KEY_FILE_BYTES]) {
    sqlite3_stmt *row = database_query(database, "SELECT secret FROM signing_key", NULL, 0);
    bool found = database_next_row(database, row) && sqlite3_column_bytes(row, 0) == KEY_FILE_BYTES;
    if (found)
        memcpy(secret, sqlite3_column_blob(row, 0), KEY_FILE_BYTES);
    sqlite3_reset(row);
    return found;
}

/* Makes it a database again. */
static bool unpack(Database *database, const char *name, uint8_t secret[KEY_FILE_BYTES],
                   Problem *problem) {
    if (!is_backup(database) && sqlite3_errcode(database->connection) != SQLITE_CORRUPT)
        return REFUSE(problem, PROBLEM_BAD_REQUEST,
                      "%s is not a file that `diecast-server backup` wrote", name);
    if (!database_number(database, "SELECT quick_check = 'ok' FROM pragma_quick_check(1)") ||
        !take_key(database, secret))
        return REFUSE(problem, PROBLEM_BAD_REQUEST, "%s is damaged or cut short", name);
    database_execute(database, "PRAGMA secure_delete = ON; DROP TABLE signing_key");
    mark_as(database, APPLICATION_ID);
    return schema_prepare(database, name, problem);
}

static void draw_seed(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    uint8_t seed[PLAYER_SEED_SIZE];
    randombytes_buf(seed, sizeof seed);
    sqlite3_result_blob(context, seed, sizeof seed, SQLITE_TRANSIENT);
}

/* Since the backup, any seed in it may have been disclosed, and any link used. */
static void renew(Database *database, int64_t now) {
    sqlite3_create_function(database->connection, "draw_seed", 0, SQLITE_UTF8, NULL, draw_seed,
                            NULL, NULL);
    database_execute(database, "BEGIN; UPDATE players SET seed = draw_seed(); DELETE FROM links");
    RUN(database, "UPDATE rooms SET restored = ?", INTEGER(now));
    RUN(database,
        "INSERT INTO events (room, seq, time, type, roll)"
        " SELECT id, (SELECT max(seq) + 1 FROM events WHERE room = rooms.id), ?,"
        " 'room.restored', 0 FROM rooms",
        INTEGER(now));
    /* Leaving WAL mode moves the log into the file, which can then be renamed alone. */
    database_execute(database, "COMMIT; PRAGMA journal_mode = DELETE");
}

static bool prepare_draft(const Draft *draft, const char *name, int64_t now, int64_t *room_count,
                          uint8_t secret[KEY_FILE_BYTES], Problem *problem) {
    Database *database = database_open(draft->path);
    if (!unpack(database, name, secret, problem)) {
        database_close(database);
        return false;
    }
    renew(database, now);
    *room_count = database_number(database, "SELECT count(*) FROM rooms");
    return store_leave(database, problem);
}

/* The database goes first: left behind without its log, it would be an older copy of itself. */
static bool move_old_aside(int lock, const char *folder, int64_t now, Buffer *set_aside,
                           Problem *problem) {
    static const char *const names[] = {DATABASE_FILE, DATABASE_FILE "-wal", DATABASE_FILE "-shm",
                                        KEY_FILE};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (faccessat(lock, names[i], F_OK, 0) != 0)
            continue;
        if (!set_aside->size) {
            buffer_format(set_aside, "%s/replaced-%s", folder, timestamp_of(now).text);
            if (mkdir(set_aside->data, S_IRWXU) != 0)
                return refuse_errno(problem, "make", set_aside->data);
        }
        char *target = alloc_format("%s/%s", set_aside->data, names[i]);
        bool moved = renameat(lock, names[i], AT_FDCWD, target) == 0 ||
                     refuse_errno(problem, "make", target);
        free(target);
        if (!moved)
            return false;
    }
    return true;
}

/* What root restores must be the server's own. */
static bool give_to_owner(int lock, const Draft *draft, const char *folder, Problem *problem) {
    struct stat owner;
    return geteuid() != 0 ||
           (fstat(lock, &owner) == 0 && fchown(draft->file, owner.st_uid, owner.st_gid) == 0 &&
            fchownat(lock, KEY_FILE, owner.st_uid, owner.st_gid, AT_SYMLINK_NOFOLLOW) == 0) ||
           refuse_errno(problem, "give the files to the owner of", folder);
}

bool backup_restore(const char *folder, const char *path, int64_t now, int64_t *room_count,
                    Buffer *set_aside, Problem *problem) {
    int lock = folder_lock(folder, problem);
    if (lock < 0)
        return false;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    char *target = alloc_format("%s/" DATABASE_FILE, folder);
    uint8_t secret[KEY_FILE_BYTES];
    Draft draft;
    bool done = draft_begin(&draft, folder, problem) && copy_in(path, &draft, problem) &&
                prepare_draft(&draft, name, now, room_count, secret, problem) &&
                move_old_aside(lock, folder, now, set_aside, problem) &&
                (key_file_write(lock, secret) || refuse_errno(problem, "write in", folder)) &&
                give_to_owner(lock, &draft, folder, problem) &&
                draft_publish(&draft, folder, target, problem);
    draft_finish(&draft);
    free(target);
    close(lock);
    return done;
}
