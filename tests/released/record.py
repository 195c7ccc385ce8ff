"""Records a release's promises: python tests/released/record.py FOLDER_OF_THE_RELEASE

commands.json came from release e8d8547, and the rest from e98d8d7. Record only from a release.
The flags and the keys of /state that the user docs do not show were then taken out.
"""

import json
import re
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

RELEASE = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(RELEASE))

import cv2  # noqa: E402
import surface  # noqa: E402

from hardware.virtual import VirtualTray  # noqa: E402

# As a word processor on Windows would save them.
SETTINGS = """[Game]
Players = [\u201cZoë\u201d, \u201cBob\u201d]
rules = \u2018ours.toml\u2019
Hands-Free = True
[display]
driver = "SH1106"
address = "0x3d"
upside_down = "yes"
[paths]
state = "state"
"""
RULES = 'Name = \u201cOurs\u201d\nbased_on = "Simple"\ntarget = "500"\nfour_of_a_kind = "2 t"\n'
START = "bank\nchoose P1\n"
CHOOSE = (
    "hold roll\nchoose rules\nchoose zilch\nhold roll\nchoose coach\nhold roll\nchoose hands_free\n"
)


def write_scripts():
    for script in (RELEASE / "tests/games").glob("*.txt"):
        shutil.copy(script, ".")
    manual = (RELEASE / "docs/commands.md").read_text("utf-8")
    example = re.search(r"```text\n(.*?)```", manual, re.S)[1]
    Path("manual.txt").write_text(f"{START}throw 1 2 3 3 4 6\nroll\n{example}")
    Path("resume.txt").write_text("wait 0\nhold bank\nhold roll\nchoose redo\n")
    # With no press, this scores only if hands-free is on.
    Path("preferred.txt").write_text("throw 5\nwait 2\n")


def write_stored_files():
    Path("settings.toml").write_text(SETTINGS, "utf-16", newline="\r\n")
    Path("ours.toml").write_text(RULES, "utf-8-sig", newline="\r\n")
    play = ("play", "--state", "state", "--script")
    surface.tenk(*play, "three-players.txt", "--players", "Ann,Bob,Дмитрий")
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(f"{START}throw 1 1 1 2 3 4\nroll\nbank\nthrow 5 5 2 3 4 4\nroll\n")
        script.write(f"throw 1 2 3 6\nroll\n{CHOOSE}")
        script.flush()
        surface.tenk(*play, script.name, "--players", "2")
    surface.tenk("solve", "--rules", "ours.toml", "--state", "state", "--save")

    tray = VirtualTray(1)
    tray.throw((1, 2, 3, 4, 5, 6))
    cv2.imwrite("tray.jpg", tray.picture(640))
    # Half of the tray, so that the calibration decides which dice count.
    half = "50,30 320,30 320,450 50,450"
    surface.tenk("calibrate", "tray.jpg", "--corners", half, "--output", "calibration.toml")
    for leftover in ("calibration-seen.jpg", "state/*.lock", "state/games.db-*"):
        for path in Path().glob(leftover):
            path.unlink()


def save(name, entries):
    """One entry a line."""
    lines = (
        f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in entries.items()
    )
    (surface.HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    assert Path(surface.firmware.__file__).is_relative_to(RELEASE)
    surface.FILES.mkdir()
    with chdir(surface.FILES):
        write_scripts()
        write_stored_files()
    save("commands", surface.commands())
    save("routes", surface.routes())
    save("runs", {name: surface.run(name) for name in surface.RUNS})
