/* How much each room stores, for its quota: what its rolls, events, objects and kept answers say,
 * and a flat amount for each row. The rest of a room is small, and has limits of its own. Rows that
 * are deleted or replaced are taken off again by the triggers in schema.c. */
#include "database.h"

static int64_t bytes_added_by(const Change *change) {
    size_t bytes = 0;
    const RollRecord *roll = change->roll;
    if (roll)
        bytes += ROW_BYTES + roll->details.size + roll->receipt.size + roll->counted.size;
    for (size_t i = 0; i < change->event_count; i++)
        bytes += ROW_BYTES + change->events[i].members.size + change->events[i].game.size;
    for (size_t i = 0; change->table && i < change->table->added_count; i++)
        bytes += ROW_BYTES + change->table->added[i].mesh.size;
    if (change->answer.key)
        bytes += ROW_BYTES + change->answer.body.size;
    return (int64_t)bytes;
}

int64_t sizes_note_change(Database *database, const char *room, const Change *change) {
    RUN(database, "UPDATE rooms SET bytes = bytes + ? WHERE id = ?",
        INTEGER(bytes_added_by(change)), TEXT(room));
    sqlite3_stmt *row = QUERY(database, "SELECT bytes FROM rooms WHERE id = ?", TEXT(room));
    int64_t bytes = 0;
    while (database_next_row(database, row))
        bytes = sqlite3_column_int64(row, 0);
    return bytes;
}

int64_t sizes_count_rooms(Database *database) {
    return database_number(database, "SELECT count(*) FROM rooms");
}
