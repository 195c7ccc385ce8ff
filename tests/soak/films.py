"""Scores films of play through `tenk play --camera`, hands-free and on the real clock.

Each FILM.json lists the `throws` of FILM.mp4, with their `faces`, `seat`, `turn` and `then`.
"""

import json
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from rules import Throw
from tests.firmware.stored_games import saved_games
from tests.support.browser import Server


def press(server, button):
    for way in ("down", "up"):
        server.open(f"button/{button}/{way}", b"").close()


def outcome(path, folder):
    throws = json.loads(path.read_text())["throws"]
    (folder / "rules.toml").write_text('opening = "none"')
    options = ["--players", 2, "--rules", folder / "rules.toml", "--state", folder]
    with closing(Server("--camera", path.with_suffix(".mp4"), *options)) as server:
        for button in ("bank", "roll", "bank"):  # the first player starts, and with that the film
            press(server, button)
        server.until(lambda state: state["phase"] == "play")
        server.until(lambda state: state["question"] or "again" in state["throw"]["label"], 300)
        time.sleep(3)
        if throws[-1]["then"] == "bank" and not server.state()["question"]:
            press(server, "bank")
            time.sleep(2)
        state = server.state()
    [record] = saved_games(folder)
    moves = [moment.move for moment in record.now.backward()][::-1]
    scored = [list(move.dice) for move in moves if isinstance(move, Throw)]
    due = [throw["faces"] for throw in throws]
    if state["unsure"] or (state["disputed"] and scored == due[: len(scored)]):
        return "asked"
    banks = [throw for throw in throws if throw["then"] == "bank"]
    scores = [sum(each["turn"] for each in banks if each["seat"] == seat) for seat in (0, 1)]
    return "right" if (scored, state["scores"]) == (due, scores) else f"WRONG: {scored}, {due}"


def main(films):
    outcomes = []
    for path in map(Path, films):
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(outcome(path, Path(folder)))
        print(path.stem, outcomes[-1], flush=True)
    return any(each.startswith("WRONG") for each in outcomes)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
