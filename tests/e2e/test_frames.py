"""The dice that are streamed are the dice that are reported."""

import math
import time

import numpy as np

from harness import sample_size

SHAPES = ["d4", "d6", "d8", "d10", "d12", "d20"]
TICK = 1 / 60


def rotate(rotation, vector):
    axis, w = np.array(rotation[:3]), rotation[3]
    return vector + 2 * np.cross(axis, np.cross(axis, vector) + w * np.array(vector))


def paths_in(messages):
    """Each body's (tick, position, rotation), and a check that it was added before it moved."""
    paths = {}
    for message in messages:
        if message["type"] == "body.added":
            paths[message["id"]] = []
        elif message["type"] == "frame":
            for body in message["bodies"]:
                paths[body["id"]].append((message["tick"], body["position"], body["rotation"]))
    return paths


def turns_along(path):
    """In degrees, from each pose to the next."""
    return [math.degrees(2 * math.acos(min(1, abs(np.dot(a[2], b[2])))))
            for a, b in zip(path, path[1:])]


def assert_comes_to_rest(path):
    assert turns_along(path)[-1] < 5


def assert_never_jumps(path):
    """No hand throws at 4 m/s. Swapping a face turns a die by 41 degrees or more, in one frame."""
    for a, b in zip(path, path[1:]):
        assert a[0] < b[0] and math.dist(a[1], b[1]) < 4 * TICK
    turns = turns_along(path)
    for before, turn, after in zip(turns, turns[1:], turns[2:]):
        assert turn < 35 or max(before, after) > 5


def roll_everywhere(room, notations):
    """One roll in each of several trays at once, as one connection saw them."""
    socket = room.gm.connect("json")
    rolls = [room.join("Roller").roll(notation) for notation in notations]
    for _ in rolls:
        socket.until("roll.landed")
    return socket, rolls


def test_the_last_streamed_rotation_shows_the_reported_face_and_no_die_jumps(server):
    shapes = server.get("/v1/shapes").ok()
    assert list(shapes) == SHAPES
    for _ in range(sample_size(1, 20)):
        socket, rolls = roll_everywhere(server.make_room(), [f"4{s}" for s in SHAPES] + ["d100+d7"])
        paths = paths_in(socket.received)
        for roll in rolls:
            for body in (body for die in roll["dice"] for body in die["bodies"]):
                _, position, rotation = paths[body["id"]][-1]
                height, face = max((rotate(rotation, f["up"])[1], f["face"])
                                   for f in shapes[body["shape"]]["faces"])
                assert face == body["face"] and height > 0.9989
                tray = socket.welcome["trays"][body["id"] >> 27 & 7]
                place = rotate(tray["rotation"], body["position"]) + tray["position"]
                assert math.dist(position, place) < 1e-5
                assert_comes_to_rest(paths[body["id"]])
        for path in paths.values():
            assert_never_jumps(path)


def test_a_rolling_die_costs_at_most_10_bytes_a_frame_and_an_idle_room_sends_nothing(room):
    binary = room.gm.connect("binary")
    as_json, _ = roll_everywhere(room, ["1d20", "5d6", "3d4+3d8+3d10+3d12"])
    for _ in range(3):
        binary.until("roll.landed")
    moving = {(m["tray"], m["tick"]): len(m["bodies"]) for m in as_json.received
              if m["type"] == "frame"}
    frames = [m for m in binary.received if isinstance(m, bytes)]
    assert len(frames) > 60
    for frame in frames:
        key = ((frame[0] & 15) - 1, int.from_bytes(frame[1:5], "little"))
        header = 6 + 4 * bool(frame[0] & 32) + bool(frame[0] & 64)
        assert len(frame) - header <= 10 * moving[key]

    binary.drain()
    time.sleep(0.5)
    assert binary.drain() == []


def test_a_roll_is_played_in_real_time_after_its_answer(room):
    socket = room.gm.connect("json")
    started = time.monotonic()
    roll = room.gm.roll("1d20")
    messages = socket.until("roll.landed", n=1)
    assert [m["type"] for m in messages[:3]] == ["roll.made", "body.added", "frame"]
    ticks = messages[-1]["tick"] - messages[1]["tick"]
    assert time.monotonic() - started >= ticks * TICK > roll["seconds"] / 2
    assert any(m["type"] == "impact" for m in messages)


def test_a_new_roll_lands_and_clears_the_one_in_its_tray(room):
    socket = room.gm.connect("json")
    room.gm.roll("3d6")
    socket.until("frame")
    room.gm.roll("7")
    messages = socket.until("roll.landed", n=2)
    assert [m["n"] for m in messages if m["type"] == "roll.landed"] == [1, 2]
    added, removed = ({m["id"] for m in socket.received if m["type"] == kind}
                      for kind in ("body.added", "body.removed"))
    assert added == removed and len(added) >= 3
    assert socket.drain() == []


def test_a_late_joiner_sees_the_dice_as_they_lie(room):
    early = room.gm.connect("json")
    room.gm.roll("2d8")
    paths = paths_in(early.until("roll.landed"))
    late = room.gm.connect("binary")
    tray = late.welcome["trays"][0]
    assert (tray["roll"], tray["landed"], len(tray["bodies"])) == (1, True, 2)
    for body in tray["bodies"]:
        assert (body["position"], body["rotation"]) == paths[body["id"]][-1][1:]
    [full] = late.drain()
    assert (full[0] & 31, full[9]) == (16 + 1, 2)
    assert room.gm.connect("none").drain() == []


def test_the_dice_of_a_roll_that_nobody_watched_lie_in_its_tray(room):
    ann = room.join("Ann")
    roll = room.gm.roll("2d8+d100")
    ann.roll("3d6", visibility="self")
    socket = room.gm.connect("json")
    tray, secret = socket.welcome["trays"][:2]
    assert (tray["roll"], tray["landed"], secret["bodies"]) == (1, True, [])
    read = {body["id"]: body for die in roll["dice"] for body in die["bodies"]}
    assert [body["id"] for body in tray["bodies"]] == sorted(read)
    for body in tray["bodies"]:
        place = rotate(tray["rotation"], read[body["id"]]["position"]) + tray["position"]
        assert math.dist(body["position"], place) < 1e-5
        assert abs(np.dot(body["rotation"], read[body["id"]]["rotation"])) > 0.9999
    assert socket.drain() == []
