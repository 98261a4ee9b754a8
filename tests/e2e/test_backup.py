"""diecast-server backup and restore."""

import os
import shutil
import stat
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest

from harness import PATIENCE, SERVER, wait_until
from host import database_of, host


def disclosed_seed(roll):
    return jwt.decode(roll["receipt"], options={"verify_signature": False})["server_seed"]


def test_a_backup_under_load_keeps_tokens_and_key_and_reuses_no_seed(server, tmp_path):
    rooms = [server.make_room() for _ in range(2)]
    members = [member for room in rooms for member in (room.gm, room.join("Ann"))]
    rooms[0].gm.command("prop.add", shape="box", static=True).ok()
    table = rooms[0].gm.get("/table").ok()
    link = members[1].command("player.link").ok()["link"]
    key = server.get("/v1/info").ok()["public_key"]
    made = {member: [] for member in members}
    done = threading.Event()

    def keep_rolling(member):
        while not done.is_set():
            made[member].append(member.roll("1d6"))

    def everyone_rolls_twice():
        counts = {member: len(made[member]) for member in members}
        wait_until(lambda: all(len(made[member]) >= counts[member] + 2 for member in members))

    with ThreadPoolExecutor(len(members)) as pool:
        rollers = [pool.submit(keep_rolling, member) for member in members]
        try:
            everyone_rolls_twice()
            before = {member: list(made[member]) for member in members}
            assert "saved 2 rooms" in host("backup", server.data, tmp_path / "copy").stderr
            everyone_rolls_twice()
        finally:
            done.set()
    for roller in rollers:
        roller.result()
    server.post(f"{rooms[0].path}/players", {"link": link}).ok(201)
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600
    server.stop()
    shutil.rmtree(server.data)
    host("restore", server.data, tmp_path / "copy")
    server.start()

    assert server.get("/v1/info").ok()["public_key"] == key
    assert rooms[0].gm.get("/table").ok() == table
    assert server.post(f"{rooms[0].path}/players", {"link": link}).status != 201
    disclosed = {disclosed_seed(roll) for rolls in made.values() for roll in rolls}
    for member in members:
        kept, events = member.read_all("rolls"), member.read_all("events")
        own = [roll for roll in kept if roll["player"] == member.id]
        assert len(before[member]) <= len(own) < len(made[member])
        assert own == made[member][:len(own)]
        assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
        assert [event["roll"] for event in events if event["type"] == "roll.made"] == kept
        assert (events[-1]["type"], events[-1]["time"]) == ("room.restored",
                                                            member.get().ok()["restored"])
        assert sum(member.get("/stats").ok()["dice"]["6"]["counts"]) == len(kept)
    fresh = [member.roll("1d6") for member in members]
    assert len({disclosed_seed(roll) for roll in fresh} - disclosed) == len(members)
    receipts = [roll["receipt"] for roll in fresh + [rolls[0] for rolls in before.values()]]
    subprocess.run([SERVER, "verify", "-", f"--key={key}"], input="\n".join(receipts), text=True,
                   check=True, timeout=PATIENCE)


def test_restoring_twice_draws_other_seeds_and_keeps_what_it_replaces(server, room, tmp_path):
    with open(tmp_path / "copy", "wb") as out:
        host("backup", server.data, "-", stdout=out)
    later = server.make_room(name="Made later")
    assert "in use" in host("restore", server.data, tmp_path / "copy", status=1).stderr
    commitments = {room.gm.joined["commitment"]}
    for _ in range(2):
        server.kill()
        with open(tmp_path / "copy", "rb") as source:
            assert "replaced-" in host("restore", server.data, "-", stdin=source).stderr
        server.start()
        commitments.add(room.gm.get().ok()["you"]["commitment"])
    assert len(commitments) == 3
    later.gm.get().refused(404, "not_found")
    assert "Made later" in host("admin", min(server.data.glob("replaced-*")), "rooms").stdout


def test_a_client_starts_afresh_even_if_the_restored_log_is_as_long(server, room, user, tmp_path):
    user.run("join", room.invite, "--name", "Ann")
    watching = user.watch()
    host("backup", server.data, tmp_path / "copy")
    room.gm.command("chat", text="to be lost").ok()
    wait_until(lambda: "to be lost" in watching.output.out)
    server.stop()
    host("restore", server.data, tmp_path / "copy")
    server.start()
    watching.wait_for_note("some events are gone")


def test_a_bad_backup_is_named_and_changes_nothing(server, room, tmp_path):
    host("backup", server.data, tmp_path / "good")
    server.stop()
    good = (tmp_path / "good").read_bytes()
    files = {path.name: path.read_bytes() for path in server.data.iterdir()}
    newer = good[:60] + (999).to_bytes(4, "big") + good[64:]
    for content, saying in [(b"", "not a file that"), (b"text\n" * 100, "not a file that"),
                            (files["diecast.db"], "not a file that"), (newer, "newer release"),
                            (good[:len(good) // 2], "cut short"), (good[:-100], "cut short"),
                            (good[:4096] + bytes(4096) + good[8192:], "damaged")]:
        (tmp_path / "bad").write_bytes(content)
        assert saying in host("restore", server.data, tmp_path / "bad", status=1).stderr
    assert "No such file" in host("restore", server.data, tmp_path / "none", status=1).stderr
    assert {path.name: path.read_bytes() for path in server.data.iterdir()} == files


def test_a_backup_replaces_only_a_backup_and_is_never_served_as_it_is(server, room, tmp_path):
    for _ in range(2):
        host("backup", server.data, tmp_path / "diecast.db")
    for name in "diecast.db", "signing.key", ".":
        assert "not a backup" in host("backup", server.data, server.data / name, status=1).stderr
    assert "--data" in host("backup", tmp_path / "none", tmp_path / "copy", status=1).stderr
    host("backup", server.data, status=2)
    assert os.listdir(tmp_path) == ["diecast.db"]
    assert "is a backup" in host("serve", tmp_path, status=1).stderr
    with database_of(server) as database:
        assert database.execute("SELECT count(*) FROM rooms").fetchone() == (1,)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_what_root_restores_belongs_to_the_folders_owner(server, tmp_path):
    host("backup", server.data, tmp_path / "copy")
    data = tmp_path / "data"
    data.mkdir()
    os.chown(data, 4620, 4620)
    host("restore", data, tmp_path / "copy")
    assert {path.name: path.stat().st_uid for path in data.iterdir()} == {"diecast.db": 4620,
                                                                          "signing.key": 4620}
