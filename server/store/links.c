/* One-time links. They are never held in memory, so another process may add one at any time. */
#include <stdio.h>

#include "database.h"

/* How many of one player's links may wait. A further one ends the oldest. */
#define LINKS_KEPT 16

void store_put_link(Database *database, const char *room, const LinkRecord *link, int64_t now) {
    RUN(database,
        "DELETE FROM links WHERE room = ?1 AND player = ?2 AND (made <= ?3 OR rowid IN"
        " (SELECT rowid FROM links WHERE room = ?1 AND player = ?2"
        "  ORDER BY rowid DESC LIMIT -1 OFFSET ?4))",
        TEXT(room), TEXT(link->player), INTEGER(now - LINK_KEPT_MILLISECONDS),
        INTEGER(LINKS_KEPT - 1));
    RUN(database, "INSERT INTO links (room, hash, player, maker, made) VALUES (?, ?, ?, ?, ?)",
        TEXT(room), BLOB(link->hash, HASH_SIZE), TEXT(link->player), TEXT(link->maker),
        INTEGER(now));
}

bool store_get_link(Database *database, const char *room, int64_t now, LinkRecord *link) {
    sqlite3_stmt *row =
        QUERY(database, "SELECT player, maker FROM links WHERE room = ? AND hash = ? AND made > ?",
              TEXT(room), BLOB(link->hash, HASH_SIZE), INTEGER(now - LINK_KEPT_MILLISECONDS));
    if (!database_next_row(database, row))
        return false;
    snprintf(link->player, sizeof link->player, "%s", sqlite3_column_text(row, 0));
    snprintf(link->maker, sizeof link->maker, "%s", sqlite3_column_text(row, 1));
    sqlite3_reset(row);
    return true;
}
