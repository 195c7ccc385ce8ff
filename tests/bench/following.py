"""Holds the tracker to the films, slips and real videos: python -m tests.bench.following FOLDER

FOLDER has films/ with its `score`, slips/ with its `check`, and photos/videos/.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LEAST_RIGHT = {"films": 42, "films/wild": 11}
# What leads up to each video, so that its dice are a legal throw; and the throws that it must give.
# The die of no-throw lies there from the first frame, and is only ever turned in the fingers.
# No game has both throws of dim-webcam, so the second takes the place of the first, with a `?`.
VIDEOS = {
    "throw-111346.mp4": ("", [[1, 1, 1, 3, 4, 6]]),
    "throw-11234.mp4": ("1 2 3 4 6 6", [[1, 1, 2, 3, 4]]),
    "throw-13446.mp4": ("1 2 3 4 6 6", [[1, 3, 4, 4, 6]]),
    "throw-22224.mp4": ("1 2 3 4 6 6", [[2, 2, 2, 2, 4]]),
    "throw-345.mp4": ("2 2 2 3 4 6", [[3, 4, 5]]),
    "dim-webcam.mp4": ("2 2 2 1 3 4", [[2, 2], [4, 6]]),
    "no-throw.avi": ("2 2 2 3 4 6", []),
}


def run(*command):
    return subprocess.run([sys.executable, *command], capture_output=True, text=True)


def films_hold(folder, name):
    films = sorted((folder / name).glob("*.json"))
    out = run(folder / "films/score", "no-press", *films, "--slow", "0.4").stdout
    print(name, out, sep="\n", flush=True)
    totals = json.loads(out.splitlines()[-1])
    return not totals["wrong"] and totals["right"] >= LEAST_RIGHT[name]


def slips_hold(folder):
    done = run(folder / "slips/check")
    print(done.stdout, end="", flush=True)
    return not done.returncode


def video_holds(folder, name):
    before, due = VIDEOS[name]
    lines = [
        "bank",
        "choose P1",
        "slow 0.4",
        *[f"throw {before}", "wait 2", f"take {before}"] * bool(before),
        "wait 2",
    ]
    lines += [f"video {(folder / 'photos/videos' / name).absolute()}", "wait 2"]
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as script:
        print(*lines, sep="\n", file=script, flush=True)
        options = "--players", "2", "--rules", "simple", "--json"
        out = run("-m", "firmware", "play", "--script", script.name, *options).stdout
    states = [json.loads(line) for line in out.splitlines()[-2:]]
    events = [event for state in states for event in state["events"]]
    scored = [event["dice"] for event in events if event["code"] in ("throw", "bust")]
    print(f"{name}: scored {scored}", "with a ?" * states[-1]["unsure"], flush=True)
    return scored == due


def main(folder):
    with ThreadPoolExecutor(2) as pool:
        slips = pool.submit(slips_hold, folder)
        videos = [pool.submit(video_holds, folder, name) for name in VIDEOS]
    films = [films_hold(folder, name) for name in LEAST_RIGHT]
    return all([slips.result(), *(each.result() for each in videos), *films])


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
