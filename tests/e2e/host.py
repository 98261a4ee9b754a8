"""What a server's host does: its subcommands, and, to set a scene, writing to its database."""

import contextlib
import sqlite3
import subprocess

from cli_user import SANITIZERS
from harness import PATIENCE, SERVER, clean_environment


def host(command, data, *words, status=0, **streams):
    """Runs a subcommand on a data folder. Its `stdout` and `stderr` are text."""
    done = subprocess.run([SERVER, command, "--data", data, *words], timeout=PATIENCE, text=True,
                          env=clean_environment(**SANITIZERS), stderr=subprocess.PIPE,
                          **{"stdout": subprocess.PIPE, **streams})
    assert done.returncode == status, done.stderr
    return done


@contextlib.contextmanager
def database_of(server):
    path = server.data / "diecast.db"
    with contextlib.closing(sqlite3.connect(path, timeout=PATIENCE)) as database, database:
        yield database


def rows_of(room):
    """How many rows of any table name the room."""
    with database_of(room.server) as database:
        columns = database.execute(
            "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND (c.name = 'room' OR (t.name, c.name) = ('rooms', 'id'))")
        return sum(database.execute(f"SELECT count(*) FROM {table} WHERE {column} = ?",
                                    [room.id]).fetchone()[0] for table, column in list(columns))


def repeat_last_roll(room, total):
    """With the server stopped, copies the room's last roll and its event until it has `total`."""
    with database_of(room.server) as database:
        n, seq = database.execute("SELECT roll, max(seq) FROM events WHERE room = ?",
                                  [room.id]).fetchone()
        values = {"room": room.id, "n": n, "seq": seq, "more": total - n}
        copies = ("WITH RECURSIVE copies(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM copies"
                  " WHERE i < :more) ")
        same = ("time, player, visibility, revealed, receipt_secret, next_commitment, counted,"
                " receipt, details")
        database.execute(f"{copies} INSERT INTO rolls (room, n, {same}) SELECT room, n + i, {same}"
                         " FROM rolls, copies WHERE room = :room AND n = :n", values)
        database.execute(f"{copies} INSERT INTO events (room, seq, time, type, roll) SELECT room,"
                         " seq + i, time, type, roll + i FROM events, copies"
                         " WHERE room = :room AND seq = :seq", values)


def large_room(server, rolls):
    room = server.make_room()
    room.gm.roll("1d20")
    server.stop()
    repeat_last_roll(room, rolls)
    server.start()
    return room
