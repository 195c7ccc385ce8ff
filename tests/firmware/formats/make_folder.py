"""Makes a fixture by running a release: python make_folder.py CHECKOUT FORMAT

The release plays three games, with corrections and people who join, and is killed in the third, so
that its log is left open. The ZIP holds the state folder, and what the release itself said of it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

THOUSAND = "throw 1 1 1 OTHERS 4; roll"
BUST = "throw 2 2 3 3 4 6; roll"
START = "bank; choose Ann"


def menu(*codes):
    return "; ".join(["hold roll", *(f"choose {code}" for code in codes)])


def evenings(version):
    """The players and the lines of each game. Release 1 could not yet correct a past turn."""
    five_for_four = menu("fix", "face", 4, 5)
    guest_joins = menu("players", "add", "Bob")
    since_2 = {
        "past": menu("sheet", 2, "correct", "+100", "+100", "done"),
        "join": menu("players", "join", "Ann", "Cy"),
    }
    past, join = (since_2[name] * (version > 1) for name in ("past", "join"))
    nine_thousand = menu("players", "score", "Cy", *["+1000"] * 9, "done")
    yield (
        "Ann,Bob,Cy",
        [
            *(START, THOUSAND, five_for_four, "bank", THOUSAND, "bank", past, nine_thousand),
            *(THOUSAND, "bank", BUST, THOUSAND, "bank"),
        ],
    )
    yield (
        "Ann,Bob",
        [
            *(START, THOUSAND, "bank", guest_joins, THOUSAND, "throw 5 6 6; roll", "bank"),
            *(THOUSAND, "bank", menu("players", "remove", "Bob"), THOUSAND, "bank", "hold bank"),
        ],
    )
    yield (
        "Ann,Bob",
        [
            *(START, THOUSAND, "bank", THOUSAND, "bank", "hold bank", "throw 1 3 6; roll", "bank"),
            *(past, guest_joins, BUST, join, THOUSAND, five_for_four, menu("coach")),
        ],
    )


def make(checkout, version, folder):
    state, script = folder / "state", folder / "script.txt"
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": "1"}

    def start(*arguments, state=state):
        command = [sys.executable, "-m", "firmware", *map(str, arguments), "--state", state]
        return subprocess.Popen(
            [*command, "--json"], cwd=folder, env=environment, stdout=subprocess.PIPE
        )

    def tenk(*arguments, **where):
        with start(*arguments, **where) as process:
            lines = [*map(json.loads, process.stdout)]
        assert not process.returncode
        return lines

    def play(players, lines):
        others = cycle(["2 3", "2 6", "3 6"])  # or the table would ask if it is a new throw
        script.write_text(
            re.sub("OTHERS", lambda _: next(others), "\n".join(lines)).replace("; ", "\n")
        )
        presses = ["--no-hands-free", *["--no-auto-bank"] * (version > 1)]
        return "play", "--script", script, "--players", players, *presses

    *earlier, (players, lines) = evenings(version)
    for game in earlier:
        tenk(*play(*game))
    if version > 1:
        tenk("rename", "P3", "Zoë")
    # A trial in a folder of its own says how many states are printed before the long wait.
    trial = shutil.copytree(state, folder / "trial")
    printed = len(tenk(*play(players, lines), state=trial))
    with start(*play(players, [*lines, *["wait 5"] * 5000])) as process:
        last = [json.loads(process.stdout.readline()) for _ in range(printed)][-1]
        process.kill()
    shutil.rmtree(trial)
    shutil.copytree(state, trial)
    said = {
        "resumes": {key: last[key] for key in ("names", "scores", "player", "turn", "dice")},
        "history": tenk("history", state=trial),
    }
    if version > 1:
        tenk("backup", folder / "backup.zip", state=trial)
    (folder / "said.json").write_text(json.dumps(said, indent=1))
    shutil.rmtree(trial)
    script.unlink()
    for each in ("clips", "pictures"):
        shutil.rmtree(state / each, ignore_errors=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(sys.argv[1]).resolve(), int(sys.argv[2]), Path(scratch))
        shutil.make_archive(Path(__file__).with_name(f"folder-{sys.argv[2]}"), "zip", scratch)
