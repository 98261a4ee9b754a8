"""diecast-cli against a server that lies."""

import json
import re

import pytest

ALARM = "!!! WARNING"


def rolls_sent(middleman):
    return [request.body for request in middleman.requests if request.path.endswith("/commands")]


def meddle(middleman, ending, answer):
    """Has `answer` deal with the requests whose path ends so."""
    middleman.answer = lambda request: (
        answer if request.path.split("?")[0].endswith(ending) else middleman.forward)(request)


def test_each_roll_has_a_fresh_nonce_and_the_commitment_held(user, room, middleman):
    held = user.run("join", middleman.invite(room), "--json").json["player"]["commitment"]
    first = user.run("roll", "--room", "last", "--json", "1d6").json
    user.run("roll", "--room", "last", "1d6")
    sent = rolls_sent(middleman)
    assert [body["commitment"] for body in sent] == [held, first["next_commitment"]]
    assert len({body["nonce"] for body in sent}) == 2 and len(sent[0]["nonce"]) == 32


def test_a_server_that_picks_the_nonce_is_caught(user, room, middleman):
    meddle(middleman, "/commands", lambda request: middleman.forward(
        request._replace(body={**request.body, "nonce": "chosen"})))
    shown = user.run("roll", "--room", middleman.invite(room), "1d20", status=1)
    assert ALARM in shown.err and "nonce" in shown.err


def test_a_server_that_respells_a_plain_roll_is_caught(user, room, middleman):
    user.run("roll", "--room", middleman.invite(room), "D20 + 4d6kh3 - 5 # to hit")
    meddle(middleman, "/commands", lambda request: middleman.forward(
        request._replace(body={**request.body, "notation": "5+1d20"})))
    shown = user.run("roll", "--room", "last", "d20 + 5", status=1)
    assert ALARM in shown.err and "notation that you sent" in shown.err


def test_a_server_that_throws_twice_and_keeps_the_second_is_caught(user, room, middleman):
    def throw_twice(request):
        middleman.forward(request)
        del request.body["commitment"], request.headers["idempotency-key"]
        return middleman.forward(request)

    meddle(middleman, "/commands", throw_twice)
    shown = user.run("roll", "--room", middleman.invite(room), "1d20", status=1)
    assert ALARM in shown.err and "commitment that you held" in shown.err


def test_refusing_a_roll_does_not_get_the_server_another_nonce(user, room, middleman):
    user.run("join", middleman.invite(room))
    for status, code in (503, "unavailable"), (409, "conflict"):
        meddle(middleman, "/commands",
               lambda request: (status, {"error": {"code": code, "message": "not now"}}))
        assert "not now" in user.run("roll", "--room", "last", "1d20", status=1).err
    del middleman.answer
    user.run("roll", "--room", "last", "1d20")
    first, *others = rolls_sent(middleman)
    assert others == [first, first]


@pytest.mark.parametrize("admitted", [True, False])
def test_a_stale_roll_is_retried_only_if_a_signed_one_explains_it(user, room, middleman, admitted):
    def roll_first(request):
        headers = {"authorization": request.headers["authorization"]}
        other = {"type": "roll", "notation": "d4"}
        middleman.forward(request._replace(headers=headers, body=other))
        del middleman.answer
        if not admitted:
            meddle(middleman, "/rolls", lambda request: (200, {"rolls": []}))
        return middleman.forward(request)

    meddle(middleman, "/commands", roll_first)
    shown = user.run("roll", "--room", middleman.invite(room), "1d20", status=0 if admitted else 1)
    assert (ALARM in shown.err) != admitted
    nonces = [body["nonce"] for body in rolls_sent(middleman)]
    assert len(set(nonces)) == len(nonces) == (2 if admitted else 1)


def test_history_and_verify_catch_a_changed_or_dropped_roll(user, room, middleman):
    first, second, third = (room.gm.roll("1d6") for _ in range(3))
    user.run("join", middleman.invite(room))
    meddle(middleman, "/rolls", lambda request: (200, {"rolls": [first, third]}))
    shown = user.run("history", "--limit", "2", status=1)
    assert re.fullmatch(f"{ALARM}: .*#3: .*chain.*\n", shown.err)
    for lie in {**second, "total": 7}, third:
        meddle(middleman, "/rolls/2", lambda request: (200, lie))
        shown = user.run("verify", "2", status=1)
        assert ALARM in shown.err and "replayed" not in shown.out


def test_verify_raises_the_alarm_when_the_replay_disagrees(user, room):
    room.gm.roll("1d6")
    verifier = user.folder / "diecast-server"
    verifier.write_text("#!/bin/sh\necho 'the dice show otherwise' >&2\nexit 1\n")
    verifier.chmod(0o700)
    shown = user.run("verify", "1", "--room", room.invite, status=1, PATH=str(user.folder))
    assert ALARM in shown.err and "show otherwise" in shown.err and "replayed" not in shown.out


def test_watch_raises_the_alarm_on_a_changed_roll(user, room, middleman):
    watching = user.watch("--room", middleman.invite(room), "--limit", "1")
    middleman.relay = lambda chunk: chunk.replace(b'"total":3', b'"total":9')
    room.gm.roll("1+2")
    assert ALARM in watching.finish(status=1).err


def test_a_server_s_text_cannot_drive_the_terminal(user, room, middleman):
    hostile = "\x1b[2J\x9b31m\x07\r\n#9 forged\u202e\x7f"
    roll = {**room.gm.roll("1d6"), "name": hostile, "text": hostile, "comment": hostile}
    user.run("join", middleman.invite(room))
    meddle(middleman, "/rolls", lambda request: (200, {"rolls": [roll]}))
    plain = user.run("history", "--limit", "1", status=1).out
    as_json = user.run("history", "--limit", "1", "--json", status=1).out
    meddle(middleman, "/stats",
           lambda request: (400, {"error": {"code": "bad_request", "message": hostile}}))
    for shown in plain, as_json, user.run("stats", status=1).err:
        assert "forged" in shown and shown[:-1].isprintable()
    assert json.loads(as_json) == roll
