"""JSON and names as editors, shells and keyboards leave them: the same result, or the cause."""

import json
import unicodedata

import pytest

from tabletop import run_scene

BODY = '{\n "notation": "2d6 # café",\n "seed": "é"\n}'
SCENE = '{\n "seed": "é",\n "steps": [{"type": "roll", "notation": "2d6"}]\n}'

HARMLESS = [lambda text: f"\ufeff{text}", lambda text: text.replace("\n", "\r\n") + "\r\n",
            lambda text: text.replace(" ", "\t"), lambda text: json.dumps(json.loads(text)),
            lambda text: text.replace('"é"', unicodedata.normalize("NFD", '"é"'))]

SLIPS = [
    ("{“notation”: “d6”}", "column 2: use straight double quotes"),
    ('\ufeff{"notation":\r\n ‘d6’}', "line 2, column 2: use straight double quotes"),
    ("{'notation': 'd6'}", "column 2: use double quotes"),
    ("'{notation:d6}'", "column 1: use double quotes"),
    ("{notation:d6}", "column 2: names and text need double quotes"),
    ('{"a": [1e3, 1.E2, true, null], "b": True}', "column 37: names and text need double quotes"),
    ("notation=d6", "column 1: write an object"),
    ('{"notation": "d6",\n}', "line 1, column 18: remove the comma"),
    ('{"notation": "d6 # it\'s \\"“é”,}" // why\n}', "column 34: JSON has no comments"),
    ('{"notation":\u00a0"d6"}', "column 13: there is a character that is not ASCII"),
    ('{"size": [NaN]}', "column 11: every number must be finite"),
    ("```json\n{}\n```", "column 1: remove the backticks"),
    (" \r\n", "found nothing"),
]


def test_a_body_or_a_scene_gives_the_same_however_it_was_saved(server):
    roll, scene = server.post("/v1/roll", BODY.encode()).ok(), run_scene(SCENE.encode())
    for save in HARMLESS:
        saved = server.post("/v1/roll", save(BODY).encode()).ok()
        assert (saved["dice"], saved["comment"]) == (roll["dice"], "café")
        assert run_scene(save(SCENE).encode()) == scene


def test_json_that_is_not_quite_json_is_told_why(server, room):
    socket = room.gm.connect()
    for text, saying in SLIPS:
        server.post("/v1/roll", text.encode()).refused(400, "bad_request", saying)
        socket.send(text)
        assert saying in socket.until("error")[-1]["error"]["message"]
    for encoding, saying in [("utf-16", "is UTF-16"), ("cp1252", "not UTF-8 at byte 25")]:
        server.post("/v1/roll", BODY.encode(encoding)).refused(400, "bad_request", saying)
    # A fault with no such cause gets no guess, though one may lie further on.
    error = server.post("/v1/roll", b'{"a" 1, "b": x}').refused(400, "bad_request")
    assert error["message"].endswith("line 1, column 6")


@pytest.mark.parametrize("typed", ["Zoë\n", "Zoë\r\n", "\ufeffZoë\t"])
def test_a_name_or_a_chat_line_loses_what_a_file_left_around_it(room, typed):
    assert room.join(typed).joined["name"] == "Zoë"
    assert room.gm.command("chat", text=typed).ok()["text"] == "Zoë"


def test_the_terminal_client_finds_a_name_however_its_accents_are_spelt(user):
    user.run("create", "--name", "Zo\u00eb\r")
    user.run("roll", "d6", "--room", "last")
    found = user.run("stats", "--json", "--player", "Zoe\u0308").json
    assert sum(found["dice"]["6"]["counts"]) == 1
    assert "nobody in this room" in user.run("stats", "--player", "Zoe", status=1).err
    assert "--name takes UTF-8" in user.run("create", "--name", b"Zo\xeb", status=2).err
