"""Measures the whole window at 1280x720 under Xvfb: its frame rate while 20 dice roll, and its
share of a core while nothing moves. Build `release` first."""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools"))

from screenshots import own_server, own_window, wait_until_still  # noqa: E402

ROLLS = 4
IDLE_SECONDS = 10


def processor_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(window):
    window.see("notation")
    for _ in range(ROLLS):
        first = len(window.frames)
        window.roll("4d4+4d6+4d8+4d12+4d20")
        window.see("rolling")
        window.see_none("rolling")
        wait_until_still(window)
    frames = window.frames[first:]
    gaps = [b["time"] - a["time"] for a, b in zip(frames, frames[1:]) if a["moving"]]
    print(f"20 dice: {1 / statistics.mean(gaps):.1f} frames a second, once quality has adapted")

    before = processor_seconds(window.process.pid)
    time.sleep(IDLE_SECONDS)
    used = processor_seconds(window.process.pid) - before
    print(f"idle: {100 * used / IDLE_SECONDS:.1f}% of a core")


with tempfile.TemporaryDirectory() as name, own_server(Path(name)) as url:
    with own_window(Path(name), "--server", url, "--resume") as opened:
        measure(opened)
