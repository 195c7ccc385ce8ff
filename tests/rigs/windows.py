"""A Windows Python under Wine, from a checkout as Git for Windows makes it: make test-windows

It needs Debian's wine and wine64, micromamba for conda-forge's Python, and Chromium.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tomllib
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import Hand, Server, chromium
from tests.support.films import film_a_throw

SOURCE = Path(__file__).parents[2]
ROOT = Path(os.environ.get("ROOTS", "/var/tmp/tenk-rigs"), "windows")
HOME = ROOT / "wine/drive_c/Zoë Жукова"  # no code page has both
ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("PIP_", "PYTHON"))} | {
    "LC_ALL": "C.UTF-8",
    "WINEPREFIX": str(ROOT / "wine"),
    "WINEDEBUG": "-all",
    # Microsoft's own C library comes with that Python. Wine's lacks functions that numpy calls.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe,mscoree,mshtml=d",
    "PIP_NO_INDEX": "1",
    "PIP_FIND_LINKS": f"Z:{ROOT / 'wheels'}",
}
TENK = ["wine", ROOT / "python/python.exe", "tenk.py"]
SLOW_SECONDS = 180
# Wine takes no file for a standard stream.
STREAMS = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*command):
    return subprocess.run(command, cwd=HOME, env=ENVIRONMENT, encoding="utf-8", **STREAMS)


def tenk(*arguments):
    done = run(*TENK, *arguments)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.fixture(scope="module", autouse=True)
def _windows():
    if not (ROOT / "python").exists():
        create = "micromamba create -qy --platform win-64 -c conda-forge python=3.11 -p"
        subprocess.run([*create.split(), ROOT / "python"], check=True)
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text())
    wanted = project["build-system"]["requires"] + project["project"]["dependencies"]
    wanted += ["cbor2<6"]  # Wine 8 lacks a library that a later one needs
    download = "pip download -q --platform win_amd64 --python-version 3.11 --only-binary :all: -d"
    subprocess.run([sys.executable, "-m", *download.split(), ROOT / "wheels", *wanted], check=True)

    shutil.rmtree(ROOT / "wine", ignore_errors=True)
    (ROOT / "wine").mkdir()
    for command in ("wineserver --persistent", "wine winecfg -v win10"):  # or each run starts Wine
        subprocess.run(command.split(), env=ENVIRONMENT, check=True)
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", "-a", f"--prefix={HOME}/"]
    subprocess.run(checkout, cwd=SOURCE, check=True)
    run("wine", "reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")
    first = run(*TENK, "--version")
    assert "tenk, version" in first.stdout, first.stderr
    yield
    run("wineserver", "--kill")  # of this prefix alone


@pytest.fixture(scope="module")
def film():
    film_a_throw(HOME / (name := "бросок.mp4"), "mp4v")
    return name


class Table(Server):
    def start(self, *arguments):
        command = [*TENK, "play", "--no-browser", "--json", *arguments]
        self._process = subprocess.Popen(
            command, cwd=HOME, env=ENVIRONMENT, start_new_session=True, **STREAMS
        )
        self.url = json.loads(self._process.stdout.readline())["url"]

    def close(self):
        """By Ctrl-C, which a terminal sends to every process."""
        os.killpg(self._process.pid, signal.SIGINT)
        _, errors = self._process.communicate(timeout=SLOW_SECONDS)
        assert (self._process.returncode, errors) == (0, b"")


@contextmanager
def page_of(table):
    with chromium() as browser:
        hand = Hand(browser, 1280, 800)
        hand.page.goto(table.url)
        yield hand
        hand.page.screenshot(path=ROOT / "page.png")
        assert hand.complaints == []


def test_a_script_is_played_to_its_winner_and_kept():
    script = r"tests\games\three-players.txt"
    played = tenk("play", "--players", "Zoë,Борис,明", "--script", script, "--state", "партии")
    assert played.rstrip().endswith("won by 明")
    assert "Борис" in tenk("history", "last", "--state", "партии")


def test_a_film_is_scored_on_the_page_and_its_game_goes_on_after_ctrl_c(film):
    with closing(Table("--camera", film, "--players", "Ann,Bob")) as table, page_of(table) as hand:
        hand.tap("Play the video")
        hand.tap("Ann")
        assert table.until(lambda state: state["turn"], SLOW_SECONDS)["dice"] == [1, 1, 1, 2, 3, 4]
        hand.page.keyboard.press("b")
        table.until(lambda state: state["scores"] == [1000, 0], SLOW_SECONDS)
        expect(hand.page.locator("main")).to_contain_text("1,000")
    [games] = ROOT.glob("wine/drive_c/users/*/AppData/Local/tenk/virtual/games.db")
    assert games.stat().st_size
    with closing(Table()) as table:
        assert table.state()["scores"] == [1000, 0]


def test_a_running_table_keeps_another_out_and_lends_its_games():
    (HOME / "bank.txt").write_text("bank\nchoose Ann\nthrow 1 1 1 2 3 4\nroll\nbank\n")
    tenk("play", "--script", "bank.txt", "--players", "Ann,Bob", "--state", "shared")
    with closing(Table("--state", "shared")) as table:
        second = run(*TENK, "play", "--state", "shared", "--no-browser")
        assert "another table is already running" in second.stderr
        tenk("rename", "Ann", "Anna", "--state", "shared")
        table.until(lambda state: state["names"] == ["Anna", "Bob"], SLOW_SECONDS)
        assert b"Anna" in table.open("race.svg").read()
        backup = table.open("phone/backup").read()
        assert json.load(table.open("phone/restore", backup))["games"] == {"present": 1}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["play", "--camera", "0"], "no webcam 0"),
        (["play", "--camera", "README.md"], "not a video"),
        (["run"], "use tenk play"),
    ],
)
def test_what_cannot_be_done_is_one_line(arguments, cause):
    done = run(*TENK, *arguments)
    [line] = done.stderr.splitlines()
    assert (done.returncode, cause in line) == (1, True)
