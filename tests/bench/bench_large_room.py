"""A room with 100,000 rolls beside one with 200: opening, paging, /stats, and what deleting it does
to another room's commits."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from harness import Server  # noqa: E402
from host import large_room, rows_of  # noqa: E402

SIZES = 200, 100_000
RESTARTS = 21


def milliseconds(request, *arguments, **fields):
    start = time.perf_counter()
    assert request(*arguments, **fields).status < 300
    return 1000 * (time.perf_counter() - start)


def measure_reads(server, rooms):
    times = {}
    for turn in range(RESTARTS):
        server.restart()
        server.get("/healthz").ok()
        for size in SIZES[::1 if turn % 2 else -1]:
            paths = {"open": "", "100 rolls": f"/rolls?after={size // 2}",
                     "100 events": f"/events?after={size // 2}", "/stats": "/stats"}
            for work, path in paths.items():
                times.setdefault(work, {}).setdefault(size, []).append(
                    milliseconds(rooms[size].gm.get, path))
    for work, by_size in times.items():
        print(f"{work}: " + ", ".join(f"{statistics.median(by_size[size]):.2f} ms with {size} rolls"
                                      for size in SIZES))


def measure_deletion(doomed, other):
    def chat():
        return [milliseconds(other.gm.command, "chat", text="hi") for _ in range(100)]

    before, during = chat(), []
    start = time.perf_counter()
    print(f"DELETE: answered in {milliseconds(doomed.gm.request, 'DELETE'):.1f} ms")
    while not during or rows_of(doomed):
        during += chat()
    print(f"its rows are gone within {time.perf_counter() - start:.1f} s")
    for when, times in ("before", before), ("meanwhile", during):
        print(f"a chat in another room, {when}: median {statistics.median(times):.1f} ms, "
              f"slowest {max(times):.1f} ms")


with tempfile.TemporaryDirectory() as name:
    server = Server(Path(name)).start()
    try:
        rooms = {size: large_room(server, size) for size in SIZES}
        measure_reads(server, rooms)
        measure_deletion(rooms[max(SIZES)], rooms[min(SIZES)])
    finally:
        server.stop()
