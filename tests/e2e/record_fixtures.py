"""Plays a short evening on this build, and keeps what it stored, signed and sent.

tools/record_fixtures.sh runs it. test_compatibility.py reads every set that was ever recorded, so
add to what is played here, and keep the names that it looks for.
"""

import contextlib
import json
import lzma
import shutil
import sys
import tempfile
from pathlib import Path

from cli_user import User
from frame_decoder import Decoder
from harness import ROOT, Server, Socket, wait_until
from host import database_of, host
from tabletop import revolved
from test_decoder import assert_agree

PASSWORD = "Sésame, ouvre-toi"
PERSON = {"id": "80351110224678912", "name": "Björn"}
KEYED = {"key": "first try", "body": {"notation": "1d20+5 to hit", "nonce": "once"}}

# The year 2200, in milliseconds. Keys and links last a day, so the recorded ones are dated then.
FAR_FUTURE = 7_258_118_400_000

NOTATIONS = [
    "d4", "d6", "d8", "d10", "d12", "d20", "d4+d6+d8+d10+d12+d20 # one of each, à la carte 🎲",
    "d1+d2+d3+d5+d7+d9+d14+d30", "4dF", "d%", "d1000+d999983", "0d6+1",
    "12d4!", "10d4!!kh3", "12d4!p", "10d4xo", "8d6r<=2", "8d6ro1ro2", "4d6dl1+4d6dh1+4d6kl2",
    "d20+5 adv", "6d6min3max5", "10d10>=8f1", "6d10!cs>=7", "{2d6,1d12,3d4}kh1", "6#4d6kh3",
    "floor(3d6/2)+ceil(d8/3)*round(d10*1.5)-abs(d4-3)+d20//3-10/4", "1d6/(1d1-1)", "1000d6",
]


def seat_people(server, name, **fields):
    room = server.make_room(name=name, player="Gina", **fields)
    return room, room.join("Zoë", **fields), room.join("明", **fields)


def until_at_rest(member):
    wait_until(lambda: all(item["asleep"] for item in member.get("/table").ok()["objects"]))


def play_campaign(server):
    room, zoe, ming = seat_people(server, "Friday night", password=PASSWORD)
    watcher = room.join("Wanda", role="watcher", password=PASSWORD)
    leaver = room.join("Lee", password=PASSWORD)
    leaver.roll("d8")
    leaver.command("player.remove").ok()
    watcher.command("chat", text='Hello, "table" <b>\\ 🎲').ok()
    zoe.command("player.set", color="#12ab34").ok()
    zoe.command("macro.set", name="épée", notation="2d6+3 # slashing").ok()
    zoe.roll("@épée")
    zoe.post("/rolls", KEYED["body"], key=KEYED["key"]).ok(201)
    zoe.roll("d20 stealth", visibility="gm")
    ming.command("reveal", n=ming.roll("3dF", visibility="self")["n"]).ok()
    ming.roll("1/(d1-1)")
    secret = zoe.roll("d100", visibility="self")
    room.gm.command("macro.set", name="axe", notation="d12", **{"as": PERSON}).ok()
    person = room.gm.roll("@axe", **{"as": PERSON})["player"]
    room.gm.command("room.set", table_locked=True).ok()
    return {"gm": room.gm, "player": zoe, "other": ming, "watcher": watcher}, {
        "password": PASSWORD, "keyed": KEYED, "secret": secret["n"], "macro": "épée",
        "as": {"who": PERSON, "player": person, "macro": "axe"}, "removed_token": leaver.token,
        "link": ming.command("player.link").ok()["link"]}


def play_yacht(server):
    room, zoe, ming = seat_people(server, "Yacht")
    zoe.command("game.start", game="yacht", players=[zoe.id, ming.id]).ok()
    zoe.command("yacht.roll", nonce="a").ok()
    zoe.command("yacht.score", box="choice").ok()
    ming.command("yacht.roll", nonce="b").ok()
    ming.command("yacht.roll", keep=[0, 3], nonce="c").ok()
    room.gm.command("room.set", closed=True).ok()
    return {"gm": room.gm, "player": ming}, {}


def play_liars_dice(server):
    room, zoe, ming = seat_people(server, "Liar's Dice")
    members = {member.id: member for member in (room.gm, zoe, ming)}

    def shake_and_bid():
        for member in members.values():
            game = member.command("liars.roll", nonce="cup").ok()
        return members[members[game["turn"]].command("liars.bid", count=3, face=4).ok()["turn"]]

    zoe.command("game.start", game="liars_dice", options={"exact": True}).ok()
    shake_and_bid().command("liars.challenge").ok()
    return {"gm": room.gm, "player": shake_and_bid()}, {}


def play_table(server):
    gm = server.make_room(name="Workshop", player="Gina").gm

    def add(kind, **fields):
        return gm.command(kind, **fields).ok()["added"][0]

    def halve(number, x):
        assert gm.command("cut", id=number, plane={"point": [x, 0, 0], "normal": [1, 0, 0]}).ok()

    washer = revolved([(0.03, -0.01), (0.05, -0.01), (0.05, 0.01), (0.03, 0.01)], 8)
    washer["uvs"] = [abs(x) * 10 for i, x in enumerate(washer["positions"]) if i % 3 != 1]
    gm.roll("d6+d20", on="table", position=[0.6, 0.1, 0.3], velocity=[0, 0, -0.3])
    mesh = add("prop.add", shape="mesh", mesh=washer, position=[-0.5, 0.02, 0], color="#808000")
    add("prop.add", shape="box", static=True, size=[0.05, 0.1, 0.05], position=[-0.5, 0.05, 0.3])
    halve(add("prop.add", shape="box", density=700, position=[-0.25, 0.06, 0]), -0.24)
    halve(add("prop.add", shape="d20", size=[0.06] * 3, position=[-0.25, 0.04, 0.3]), -0.25)
    cloth = add("cloth.add", size=[0.2, 0.2], resolution=[8, 8], position=[0.1, 0.02, 0], pins=[0])
    gm.command("cloth.erase", id=cloth, point=[0.16, 0.01, 0.04], radius=0.02).ok()
    halve(cloth, 0.07)
    until_at_rest(gm)
    return {"gm": gm}, {"mesh": mesh}


def answers_to(member):
    paths = ["", "/rolls", "/events", "/stats", f"/stats?player={member.id}", "/game", "/table"]
    paths += [f"/table/{item['id']}/mesh" for item in member.get("/table").ok()["objects"]]
    answers = {path: member.get(path) for path in paths}
    return {path: answer.json for path, answer in answers.items() if answer.status == 200}


def receipts_in(members):
    rolls = [roll for member in members for roll in member.read_all("rolls")]
    return list(dict.fromkeys(roll["receipt"] for roll in rolls if "receipt" in roll))


def record_client(server, folder, scratch):
    user = User(scratch / "config", server.url)
    made = user.run("--json", "create", "From a terminal", "--name", "Ana").json
    user.run("roll", "2d6", "--room", "last")
    shutil.copyfile(user.settings, folder / "settings.json")
    return {"room": made["id"], "player": made["player"]["id"]}


def write_packed(path, data):
    path.write_bytes(lzma.compress(data))


def record_data(server, folder, scratch):
    """Returns the receipts of the games' throws, and of the campaign's."""
    stored = {"public_key": server.get("/v1/info").ok()["public_key"], "rooms": {},
              "client": record_client(server, folder, scratch)}
    receipts = []
    for name, play in [("campaign", play_campaign), ("yacht", play_yacht),
                       ("liars_dice", play_liars_dice), ("table", play_table)]:
        members, notes = play(server)
        receipts += receipts_in(members.values())
        stored["rooms"][name] = {"id": members["gm"].room.id, **notes, "members": {
            part: {"id": member.id, "token": member.token, "answers": answers_to(member)}
            for part, member in members.items()}}
    server.stop()
    with database_of(server) as database:
        database.execute("UPDATE answers SET time = ?", [FAR_FUTURE])
        database.execute("UPDATE links SET made = ?", [FAR_FUTURE])
    host("backup", server.data, scratch / "backup")

    (folder / "data").mkdir()
    for name in ("diecast.db", "signing.key"):
        write_packed(folder / "data" / f"{name}.xz", (server.data / name).read_bytes())
    write_packed(folder / "backup.xz", (scratch / "backup").read_bytes())
    write_packed(folder / "stored.json.xz", json.dumps(stored, indent=1).encode())
    server.start()
    return receipts


def record_receipts(server, folder, receipts):
    gm = server.make_room(player="Gina").gm
    rolls = [gm.roll(notation, nonce=f"né {i}") for i, notation in enumerate(NOTATIONS)]
    assert rolls[-1]["cocked"] > 0
    wait_until(lambda: gm.roll("20d20")["cocked"], "a cocked die")
    gm.roll("d6", visibility="gm")
    (folder / "receipts.txt").write_text("".join(f"{r}\n" for r in receipts + receipts_in([gm])))


def rounded(value):
    if isinstance(value, dict):
        return {name: rounded(part) for name, part in value.items()}
    if isinstance(value, list):
        return [rounded(part) for part in value]
    return round(value, 5) if isinstance(value, float) else value


def record_stream(server, folder):
    """One who joins while things move, and stays through a cut and a new roll."""
    gm = server.make_room(player="Gina").gm
    text = gm.connect("json")

    def let_run(frames):
        text.drain()
        for _ in range(frames):
            text.until("frame")

    gm.roll("2d6")
    gm.command("prop.add", shape="box", position=[0.4, 0.5, 0], angular_velocity=[0, 9, 0]).ok()
    gm.command("cloth.add", size=[0.2, 0.2], resolution=[6, 6], position=[0, 0.25, 0],
               pins=[0, 5]).ok()
    let_run(6)
    binary = gm.connect("binary")
    let_run(20)
    for x in (0.4, 0.01):
        assert gm.command("cut", plane={"point": [x, 0, 0], "normal": [1, 0, 0]}).ok()["added"]
    gm.roll("d20+d100")
    let_run(90)
    binary.drain()
    text.drain()

    decoder = Decoder(binary.welcome)
    lines = [{**rounded(decoder.take(m)), "bytes": m.hex()} if isinstance(m, bytes)
             else decoder.take(m) for m in binary.received]
    frames = [line for line in lines if line["type"] == "frame"]
    assert assert_agree(frames, text) > 100
    assert decoder.ways == {"entering", "leap", "coast", "step", "new"}
    assert {frame.get("tray") for frame in frames if frame["full"]} == {None, 0}
    assert len({cloth["shift"] for frame in frames for cloth in frame["cloths"]}) > 1
    (folder / "stream.jsonl").write_text(
        "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))


def main():
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = Server(scratch / "server", "--public-url", "https://dice.example.org").start()
        stack.callback(server.stop)
        stack.callback(lambda: [socket.close() for socket in list(Socket.still_open)])
        target = ROOT / "tests" / "fixtures" / server.get("/v1/info").ok()["version"]
        if target.exists() and sys.argv[1:] != ["--replace"]:
            sys.exit(f"{target} exists. If that version is not released yet, add --replace.")

        folder = scratch / "set"
        folder.mkdir()
        record_receipts(server, folder, record_data(server, folder, scratch))
        record_stream(server, folder)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(folder, target)
        print(f"recorded {target}")


if __name__ == "__main__":
    main()
