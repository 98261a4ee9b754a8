"""Rooms, rolls, cuts, cloth and reconnects for a long time: no event lost, and no memory kept."""

import itertools
import random
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import sample_size

SECONDS = sample_size(0, 15 * 60)
LEAST_ROUNDS = 8
SECONDS_BETWEEN_ACTS = sample_size(0, 0.1)

# ASan would otherwise hold on to 256 MB of what is freed, and to every new call stack.
SMALL_QUARANTINE = {"ASAN_OPTIONS": "quarantine_size_mb=1:malloc_context_size=4"}


class Follower:
    """Keeps every event that reaches it, over connections that break with messages unread."""

    def __init__(self, member):
        self.member = member
        self.events = []
        self.socket = None

    def reconnect(self, frames):
        if self.socket:
            self.socket.close()
        self.socket = self.member.connect(frames, after=len(self.events))

    def read(self):
        message = self.socket.receive()
        self.socket.received.clear()
        if isinstance(message, dict) and "seq" in message:
            assert message["seq"] == len(self.events) + 1
            self.events.append(message)

    def catch_up(self):
        seq = self.member.get().ok()["seq"]
        while len(self.events) < seq:
            self.read()

    def finish(self):
        self.catch_up()
        self.socket.close()
        assert self.events == self.member.read_all("events")


def play_round(player, follower, chance):
    """Gives the rolls that it was answered."""
    def through(point):
        normal = [chance.uniform(0.5, 1), chance.uniform(-1, 1), chance.uniform(-1, 1)]
        return {"point": point, "normal": normal}

    def act(kind, **fields):
        time.sleep(SECONDS_BETWEEN_ACTS)
        if chance.random() < 0.3:
            follower.reconnect(chance.choice(["binary", "json", "none"]))
        answer = player.post("/commands", {"type": kind, **fields}, key=str(chance.random())).ok()
        if chance.random() < 0.7:
            follower.catch_up()
        return answer

    rolls = [act("roll", notation=chance.choice(["1d20+5", "4d6kh3", "2d10!"])) for _ in range(3)]
    act("chat", text="x" * chance.randrange(1, 2000))
    act("prop.add", shape=chance.choice(["box", "cylinder", "d20"]), size=[0.1] * 3,
        position=[0, 0.05, 0])
    assert act("cut", plane=through([0, 0.05, 0]))["added"]
    act("cloth.add", size=[0.3, 0.3], resolution=[10, 10], position=[0, 0.15, 0])
    act("cut", plane=through([0.01, 0.1, 0]))
    act("clear")
    return rolls


def rolls_among(events):
    return [event["roll"] for event in events if event["type"] == "roll.made"]


def test_a_long_session_loses_no_event_and_keeps_no_memory(start_server):
    server = start_server(environment=SMALL_QUARANTINE)
    deadline = time.monotonic() + SECONDS
    kilobytes = []

    def rounds():
        return itertools.takewhile(lambda i: i < LEAST_ROUNDS or time.monotonic() < deadline,
                                   itertools.count())

    def note_memory():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        kilobytes.append(int(re.search(r"RssAnon:\s*(\d+)", status)[1]))

    def play(chance, some_rounds):
        room = server.make_room()
        player, follower, rolls = room.join("Ann"), Follower(room.join("Bob")), []
        follower.reconnect("binary")
        for _ in some_rounds:
            rolls += play_round(player, follower, chance)
            note_memory()
        follower.finish()
        assert rolls_among(follower.events) == rolls
        return room, len(follower.events)

    def stay():
        return play(random.Random(1), rounds())[1]

    def come_and_go():
        chance, events = random.Random(2), 0
        for i in rounds():
            room, count = play(chance, range(1))
            events += count
            if i % 2:
                assert room.gm.request("DELETE").status == 204
        return events

    with ThreadPoolExecutor(2) as pool:
        events = sum(each.result() for each in [pool.submit(stay), pool.submit(come_and_go)])
    quarter = len(kilobytes) // 4
    medians = [statistics.median(kilobytes[i * quarter:(i + 1) * quarter]) for i in range(4)]
    print(f"{len(kilobytes)} rounds, {events} events; median KB in each quarter: {medians}")
    # A short run ends while caches are still filling, and leaves leaks to LeakSanitizer.
    if SECONDS:
        assert medians[3] < medians[1] * 1.1
