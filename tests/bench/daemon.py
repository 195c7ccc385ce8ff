"""What the daemon costs, on virtual devices: python -m tests.bench.daemon (Linux only)

Starts are timed by the clock. The rest is CPU time, so waits for devices do not count.
"""

import compileall
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles

import cv2

import rules
from firmware.storage import codec
from hardware import Button
from tests.support.rig import Rig
from tests.support.service import VIRTUAL, as_a_service
from vision import Reader

IDLE_SECONDS = 20


def next_press(rig, random):
    """Throw or not, as a sensible player would, and say which button to press."""
    game = rig.game
    if rig.dialog:
        rig("choose yes" if "yes" in [a.code for a in rig.dialog.options] else "hold roll")
        return next_press(rig, random)
    if game.phase is rules.Phase.OVER:
        rig.menu("new_game", "yes", "same")
        return next_press(rig, random)
    if game.turn_points >= max(300, game.least_to_bank) and not game.hot_dice:
        return Button.BANK
    count = game.dice_left(game.counters) if game.counters else game.dice_to_throw[-1]
    rig.box.throw(random.choices(rules.FACES, k=count))
    return Button.ROLL


class Stopwatch:
    """Adds up the time spent inside some methods."""

    def __init__(self, *methods):
        self.seconds = 0.0
        for owner, name in methods:
            setattr(owner, name, self._timed(getattr(owner, name)))

    def _timed(self, method):
        def timed(*arguments):
            start = time.thread_time()
            try:
                return method(*arguments)
            finally:
                self.seconds += time.thread_time() - start

        return timed


def press_times(folder, pictures="small", **game):
    """Milliseconds from each release of ROLL to the OLED's last byte, less reader and devices."""
    rig, random, times = Rig(folder, "4", pictures, **game), Random(1), []
    box = rig.box
    devices = [(box.camera, "picture"), (box.camera, "glance"), (box.panel, "data")]
    others = Stopwatch(*devices, (box.panel, "command"), (rig.reader, "read"))
    with closing(box):
        while len(times) < 300:
            button = next_press(rig, random)
            rig.actor.wait(1)
            box.fingers.push(button)
            rig.actor.wait(0.1)
            start = time.thread_time() - others.seconds
            box.fingers.release(button)
            box.loop.poll()
            if button is Button.ROLL:
                times.append(1000 * (time.thread_time() - others.seconds - start))
    return times


def proc(pid, file):
    return Path(f"/proc/{pid}/{file}").read_text()


def cpu_seconds(pid):
    tasks = Path(f"/proc/{pid}/task").iterdir()
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def megabytes(pid="self", key="VmRSS"):
    return int(proc(pid, "status").partition(f"{key}:")[2].split()[0]) / 1024


def settings_in(folder):
    (folder / "settings.toml").write_text(VIRTUAL)
    return folder / "settings.toml"


def idle_cost(folder, *options):
    with as_a_service(settings_in(folder), *options) as (process, until):
        until("READY=1")
        time.sleep(3)
        start, end = cpu_seconds(process.pid), time.monotonic() + IDLE_SECONDS
        while time.monotonic() < end:
            until("WATCHDOG=1")
        return (cpu_seconds(process.pid) - start) / IDLE_SECONDS, megabytes(process.pid, "VmHWM")


def seconds_to_ready(folder):
    start = time.perf_counter()
    with as_a_service(settings_in(folder)) as (_, until):
        until("READY=1")
        return time.perf_counter() - start


def seconds_to_import():
    start = time.perf_counter()
    script = "import cv2, PIL.Image, gpiozero; print(flush=True)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start


def play_games(rig, random, games):
    while games:
        rig.actor.press(next_press(rig, random))
        games -= rig.game.phase is rules.Phase.OVER


def store_games(folder, games):
    """One real two-player game, stored this many times."""
    with closing((rig := Rig(folder / "state")).box):
        play_games(rig, Random(2), 1)
    with closing(sqlite3.connect(folder / "state/games.db")) as db, db:
        head = codec.unseal(db.execute("SELECT game FROM games").fetchone()[0])
        steps = [step[9:] for (step,) in db.execute("SELECT step FROM steps ORDER BY number")]
        for game in range(2, games + 1):
            key = f"{game:032x}"
            db.execute(
                "INSERT INTO games VALUES (?, ?, ?, ?)",
                (game, key, -game, codec.seal(head | {"key": key})),
            )
            sums = [codec._checksum(codec.step_slot(key, n) + step) for n, step in enumerate(steps)]
            rows = [(game, n, f"{sums[n]} {step}") for n, step in enumerate(steps)]
            db.executemany("INSERT INTO steps VALUES (?, ?, ?)", rows)


def memory_over_games():
    """In a fresh process. Every 25th reading is also rendered and read for real."""
    with tempfile.TemporaryDirectory() as folder:
        rig, reader, random = Rig(folder, coach=True), Reader(), Random(3)
        render = type(rig.tray).picture

        def sometimes_real(reading):
            return reading if rig.reader.reads % 25 else reader.read(render(rig.tray))

        rig.reader.distort = sometimes_real
        sizes = []
        for games in (20, 80, 100):
            play_games(rig, random, games)
            sizes.append(f"{megabytes():.1f}")
        print(f"memory after 20, 100 and 200 games: {', '.join(sizes)} MB;", end=" ")
        print(f"peak {megabytes(key='VmHWM'):.0f} MB (limit 150)")


def main():
    cv2.setNumThreads(1)
    for package in ("firmware", "hardware", "rules", "vision"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        store_games(few, 10)
        store_games(many, 10_000)
        starts = [
            (seconds_to_import(), seconds_to_ready(few), seconds_to_ready(many)) for _ in range(41)
        ]
        imports, with_few, with_many = map(median, zip(*starts, strict=True))
        print(f"ready in {with_few:.2f} s: {with_few / imports:.2f} x the imports (limit 2)")
        print(f"start with 10,000 stored games: {with_many / with_few:.2f} x that with 10")

        presses = [press_times(folder / "state") for folder in (few, many, many, few)]
        with_few, with_many = presses[0] + presses[3], presses[1] + presses[2]
        for name, times in ("", with_few), (" with the coach", press_times(scratch, coach=True)):
            middle, high = median(times), quantiles(times, n=100)[-1]
            print(f"a press{name} adds {middle:.1f} ms; 99 in 100 under {high:.1f} ms (limit 20)")
        ratio = median(with_many) / median(with_few)
        print(f"a press with 10,000 stored games: {ratio:.2f} x that with 10")

        with closing((rig := Rig(few / "state")).box):
            rig.start()
        share, peak = idle_cost(few)
        print(f"idle: {share:.2%} of a core (limit 1%), {peak:.0f} MB")
        share, peak = idle_cost(few, "--hands-free")
        print(f"watching a still tray: {share:.2%} of a core (limit 3%), {peak:.0f} MB", flush=True)
    fresh = "from tests.bench.daemon import memory_over_games; memory_over_games()"
    subprocess.run([sys.executable, "-c", fresh], check=True)


if __name__ == "__main__":
    main()
