"""Yacht and Liar's Dice through the real server. The rules themselves are in tests/unit/games."""

import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from urllib.parse import urlsplit

import jwt
import pytest

from harness import PATIENCE, SERVER
from test_access import HIDDEN_FIELDS, everything_seen_by, objects_in


def payload_of(roll):
    return jwt.decode(roll["receipt"], options={"verify_signature": False})


def values_of(roll):
    return [die["value"] for die in roll["dice"]]


def verify(server, rolls):
    """Checks each receipt's signature and commitment, and throws its dice again."""
    key = server.get("/v1/info").ok()["public_key"]
    done = subprocess.run([SERVER, "verify", "-", "--key", key], text=True, capture_output=True,
                          input="\n".join(roll["receipt"] for roll in rolls), timeout=PATIENCE)
    assert done.returncode == 0, done.stderr


def start_liars(room, *names, **options):
    players = [room.gm, *map(room.join, names)]
    room.gm.command("game.start", game="liars_dice", options=options).ok()
    return players


def choose_move(game, chance):
    """A legal move, from nothing but what the game object offers."""
    kind = chance.choice(game["moves"])
    if kind == "yacht.roll" and game["dice"]:
        return {"type": kind, "keep": chance.sample(range(5), chance.randrange(1, 5))}
    if kind == "yacht.score":
        return {"type": kind, "box": max(game["offers"], key=game["offers"].get)}
    if kind == "liars.bid":
        bid = chance.choice(game["legal_bids"])
        return {"type": kind, "face": bid["face"], "count": bid["min"]}
    return {"type": kind}


def send_through_a_crash(member, command, key):
    """Kills the server while the command may be anywhere on its way, and then sends it again."""
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(member.post, "/commands", command, key)
        member.get().ok()
        member.room.server.kill()
        error = sending.exception()
    member.room.server.start()
    answer = member.post("/commands", command, key).ok()
    assert isinstance(error, (OSError, HTTPException)) or answer == sending.result().ok()
    return answer


@pytest.mark.parametrize("name", ["yacht", "liars_dice"])
def test_scripted_clients_finish_a_game_through_sigkills(room, name):
    chance = random.Random(name)
    members = {member.id: member for member in (room.join("Ann"), room.gm)}
    held = {id: member.joined["commitment"] for id, member in members.items()}
    game = room.gm.command("game.start", game=name, players=list(members)).ok()
    assert game["players"] == list(members)
    moves, throws = 0, []
    while not game["over"]:
        member = members[chance.choice(game["waiting"])]
        before = member.get("/game").ok()
        command = choose_move(before, chance)
        moves += 1
        if command["type"].endswith(".roll"):
            command.update(nonce=f"move {moves}", commitment=held[member.id])
        if moves == 7:
            room.server.kill()
            room.server.start()
            assert member.get("/game").ok() == member.connect().welcome["game"] == before
        send = send_through_a_crash if moves in (10, 15) else (
            lambda member, command, key: member.post("/commands", command, key).ok())
        game = send(member, command, str(moves))
        if roll := game.get("roll"):
            held[member.id] = roll["next_commitment"]
            expected = {"game": name, "round": before["round"], "player": member.id,
                        "nonce": command["nonce"], "commitment": command["commitment"]}
            assert expected.items() <= payload_of(roll).items()
            kept = command.get("keep", [])
            assert [v for i, v in enumerate(game["dice"]) if i not in kept] == values_of(roll)
            assert all(game["dice"][i] == before["dice"][i] for i in kept)
            throws.append(roll)

    assert moves > 15 and game["winners"] and game["turn"] is None
    if name == "yacht":
        assert all(len(card) == 12 for card in game["cards"].values())
        assert game["totals"][game["winners"][0]] == max(
            sum(card.values()) for card in game["cards"].values())
    else:
        assert [id for id, count in game["counts"].items() if count] == game["winners"]
    assert [roll["receipt"] for roll in room.gm.read_all("rolls")] == [
        roll["receipt"] for roll in throws]
    changes = [event for event in room.gm.read_all("events") if event["type"] == "game.changed"]
    assert len(changes) == moves + 1 and changes[-1]["game"] == room.gm.get("/game").ok()
    verify(room.server, throws[::4])


def traces_of_hand(seen, roll, own_hand):
    """The kinds of thing in `seen` that tell of another's hand."""
    text = json.dumps([message for message in seen if not isinstance(message, bytes)])
    objects = list(objects_in(seen))
    bodies = {body["id"] for die in roll["dice"] for body in die["bodies"]}
    found = {
        "receipt": roll["receipt"] in text or payload_of(roll)["server_seed"] in text,
        "roll": any(o.get("n") == roll["n"] and "visibility" in o and set(o) != HIDDEN_FIELDS
                    for o in objects),
        "bodies": any(o.get("id") in bodies for o in objects),
        "game": any("hands" in o or ("moves" in o and o["dice"] not in ([], own_hand))
                    for o in objects),
        "text": " ".join(map(str, values_of(roll))) in text,
        "statistics": any(isinstance(o.get("counts"), list) for o in objects),
    }
    return {kind for kind, is_there in found.items() if is_there}


def test_a_hand_leaves_no_trace_until_a_challenge_and_then_verifies(room):
    gm, ann = start_liars(room, "Ann")
    wes = room.join("Wes", role="watcher")
    sockets = {m: [m.connect(frames) for frames in ("binary", "json")] for m in (gm, ann, wes)}
    rolls = {}
    for member in (ann, gm):
        rolls[member] = member.command("liars.roll").ok()["roll"]
        sockets[member][1].until("roll.landed", n=rolls[member]["n"])
    gm.command("liars.bid", count=3, face=4).ok()

    def sweep(member):
        seen = everything_seen_by(member, sockets[member])
        own = values_of(rolls[member]) if member in rolls else []
        return seen, [traces_of_hand(seen, rolls[other], own) for other in rolls if other != member]

    for member in sockets:
        seen, traces = sweep(member)
        assert not any(traces)
        assert any(isinstance(message, bytes) for message in seen) == (member != wes)
    for member, roll in rolls.items():
        live = [m for m in sockets[member][0].received if isinstance(m, dict) and "move" in m][-1]
        assert live == member.read_all("events")[-1] and live["game"]["dice"] == values_of(roll)
        member.command("reveal", n=roll["n"]).refused(409, "conflict", "your hand")
        room.server.get(urlsplit(roll["receipt_url"]).path).refused(404, "not_found")
    gm.command("reveal", n=rolls[ann]["n"]).refused(403, "forbidden")

    last = ann.command("liars.challenge").ok()["last"]
    assert last["hands"] == {member.id: values_of(roll) for member, roll in rolls.items()}
    assert [len(traces) for traces in sweep(wes)[1]] == [6, 6]
    *revealed, changed = wes.read_all("events")[-3:]
    numbers = list(changed["game"]["last"]["rolls"].values())
    assert [event["roll"]["n"] for event in revealed] == numbers
    verify(room.server, [event["roll"] for event in revealed])
    assert sum(wes.get("/stats").ok()["dice"]["6"]["counts"]) == 10


def test_eight_players_shake_at_once_and_each_cup_counts_once(room):
    players = start_liars(room, *"BCDEFGH")
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda member: member.command("liars.roll"), players * 2))
    assert sorted(answer.status for answer in answers) == [200] * 8 + [409] * 8
    hands = {a.json["roll"]["player"]: a.json["dice"] for a in answers if a.status == 200}
    players[0].command("liars.bid", count=40, face=6).ok()
    assert players[1].command("liars.challenge").ok()["last"]["hands"] == hands
    assert [roll["revealed"] for roll in room.gm.read_all("rolls")] == [True] * 8
    room.gm.command("game.end").ok()
    room.join("Ninth")
    room.gm.command("game.start", game="yacht").refused(409, "conflict", "up to 8")


def test_a_refused_move_says_why_and_changes_nothing(room):
    gm, ann, bob, wes = room.gm, room.join("Ann"), room.join("Bob"), room.join("W", role="watcher")
    gm.get("/game").refused(404, "not_found", "game.start")
    assert gm.connect().welcome["game"] is None
    gm.command("yacht.roll").refused(409, "conflict", "game.start")
    gm.command("game.end").refused(409, "conflict", "no game")
    for fields, status, saying in [
        ({"game": "chess"}, 400, '"yacht" or "liars_dice"'), ({"players": [7]}, 400, "ids"),
        ({"players": [ann.id, ann.id]}, 400, "twice"), ({"players": ["Ann"]}, 404, "[0]"),
        ({"players": [wes.id]}, 409, "watcher"), ({"players": []}, 409, "1 to 8"),
        ({"options": {"exact": True}}, 400, "exact"),
    ]:
        answer = gm.command("game.start", **{"game": "yacht", **fields})
        assert saying in answer.ok(status)["error"]["message"]
    ann.command("game.start", game="yacht", players=[ann.id, gm.id]).ok()
    before = ann.get().ok(), ann.get("/game").ok()
    gm.command("game.start", game="yacht").refused(409, "conflict", "is running")
    gm.command("yacht.roll").refused(409, "conflict", "Ann's")
    bob.command("yacht.roll").refused(409, "conflict", "not playing")
    bob.command("game.end").refused(403, "forbidden", "starter")
    ann.command("yacht.roll", commitment="0" * 64).refused(409, "conflict", "stale")
    ann.command("yacht.score", box="chance").refused(400, "bad_request", "choice")
    assert (ann.get().ok(), ann.get("/game").ok()) == before
    ended = ann.command("game.end").ok()
    assert (ended["over"], ended["abandoned"], ended["winners"]) == (True, True, [])
    assert bob.command("game.start", game="yacht").ok()["number"] == 2


def test_whoever_loses_their_seat_forfeits_and_the_game_goes_on(room):
    gm, ann, bob, cy = players = start_liars(room, "Ann", "Bob", "Cy")
    hands = [member.command("liars.roll").ok()["roll"] for member in players]
    gm.command("liars.bid", count=20, face=2).ok()
    gm.command("player.remove", player=ann.id).ok()
    left, changed = cy.read_all("events")[-2:]
    game = changed["game"]
    assert (left["type"], changed["move"]["type"]) == ("player.left", "forfeit")
    assert (game["turn"], game["bid"], game["names"][ann.id]) == (bob.id, None, "Ann")
    assert game["waiting"] == [gm.id, bob.id, cy.id] and game["counts"][ann.id] == 0
    assert set(cy.get(f"/rolls/{hands[0]['n']}").ok()) == HIDDEN_FIELDS

    for role in ("watcher", "player"):
        gm.command("player.set", player=bob.id, role=role).ok()
    bob.command("liars.roll").refused(409, "conflict", "forfeited")
    cy.command("player.remove", player=cy.id).ok()
    assert gm.get("/game").ok()["winners"] == [gm.id]


def test_a_game_ended_mid_round_leaves_hands_to_their_owners(room):
    gm, ann = start_liars(room, "Ann")
    n = ann.command("liars.roll").ok()["roll"]["n"]
    assert gm.command("game.end").ok()["dice"] == []
    assert set(gm.get(f"/rolls/{n}").ok()) == HIDDEN_FIELDS
    assert ann.command("reveal", n=n).ok()["revealed"]


def test_a_bot_plays_for_the_people_it_keeps(room):
    person = {"as": {"id": "7", "name": "Kit"}}
    kit = room.gm.roll("d6", **person)["player"]
    room.gm.command("game.start", game="yacht", players=[kit]).ok()
    room.gm.command("yacht.roll", **{"as": {"id": "8", "name": "New"}}).refused(409, "conflict")
    assert room.gm.command("yacht.roll", **person).ok()["roll"]["player"] == kit
    assert room.gm.command("yacht.score", box="choice", **person).ok()["totals"][kit] >= 5


def test_the_cli_stakes_its_throws_and_narrates_a_game(user, room, middleman):
    ann = user.run("join", middleman.invite(room), "--name", "Ann", "--json").json["player"]
    watching = user.watch("--limit", "11")
    room.gm.command("game.start", game="liars_dice").ok()
    hand = user.run("send", '{"type":"liars.roll"}').json
    [sent] = [r.body for r in middleman.requests if r.path.endswith("/commands")]
    assert sent["commitment"] == ann["commitment"] and len(sent["nonce"]) == 32
    assert "already" in user.run("send", '{"type":"liars.roll"}', status=1).err
    room.gm.command("liars.roll").ok()
    room.gm.command("liars.bid", count=10, face=6).ok()
    user.run("send", '{"type":"liars.challenge"}')
    user.run("send", '{"type":"liars.roll"}')
    told = watching.finish()
    assert "WARNING" not in told.err
    for line in ["round 1: A game of Liar's Dice begins, for Gina and Ann.  Next: Gina, Ann",
                 "round 1: Gina bids 10 sixes.  Next: Ann",
                 "Ann has " + " ".join(map(str, hand["dice"])), "round 2: Ann shakes"]:
        assert line in told.out
    assert "WARNING" not in user.run("watch", "--after", "0", "--limit", "13").err


def test_the_cli_catches_a_server_that_picks_a_throws_nonce(user, room, middleman):
    user.run("join", middleman.invite(room))
    room.gm.command("game.start", game="liars_dice").ok()
    middleman.answer = lambda request: middleman.forward(
        request._replace(body={**request.body, "nonce": "chosen"}) if request.body else request)
    assert "nonce" in user.run("send", '{"type":"liars.roll"}', status=1).err
