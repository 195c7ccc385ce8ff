"""What the daemon costs, on virtual devices: python -m tests.bench.daemon (Linux only)

Starts are timed by the clock. The rest is CPU time, so waits for devices do not count.
"""

import compileall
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
from hardware import Button
from hardware.virtual import VirtualTray
from tests.firmware.stored_games import store_copies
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
    rig(f"throw {' '.join(map(str, random.choices(rules.FACES, k=count)))}; wait 1")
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


def press_times(folder, **game):
    """Milliseconds from each release of ROLL to the OLED's last byte, less the devices' twins.

    Also how many reads these presses started, and how many waited because a frame had flickered.
    A throw lies for a second before its press.
    """
    rig, random, times, reads, waits = (
        Rig(folder, "4", hands_free=False, **game),
        Random(1),
        [],
        0,
        0,
    )
    box = rig.box
    box.read_seconds = 0.4
    devices = [(box.camera, "picture"), (box.camera, "glance"), (box.panel, "data")]
    others = Stopwatch(*devices, (box.panel, "command"))
    with closing(box):
        while len(times) < 200:
            button = next_press(rig, random)
            before = rig.reader.reads
            box.fingers.push(button)
            rig.actor.wait(0.1)
            start = time.thread_time() - others.seconds
            box.fingers.release(button)
            box.loop.poll()
            if button is Button.ROLL:
                times.append(1000 * (time.thread_time() - others.seconds - start))
                waits += box.loop.is_deciding
                while box.loop.is_deciding:
                    rig.actor.wait(0.05)
                reads += rig.reader.reads - before
    return times, reads, waits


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
        record = rig.record
    store_copies(folder / "state", [record], games - 1)


def memory_over_games(photo):
    """In a fresh process, with no renderer. At every 25th reading the reader reads a photo."""
    with tempfile.TemporaryDirectory() as folder:
        rig, reader, random = Rig(folder, pictures="quick", coach=True), Reader(), Random(3)

        def with_a_real_one(reading):
            if rig.reader.reads % 25 == 1:
                assert len(reader.read(cv2.imread(photo)).dice) == 6
            return reading

        rig.reader.distort = with_a_real_one
        sizes = []
        for games in (2, 8, 10):
            play_games(rig, random, games)
            sizes.append(f"{megabytes():.1f}")
        print(f"memory after 2, 10 and 20 games: {', '.join(sizes)} MB;", end=" ")
        print(f"peak {megabytes(key='VmHWM'):.0f} MB (limit 130)")


def main():
    cv2.setNumThreads(1)
    for package in ("firmware", "hardware", "rules", "vision"):
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)  # as an install does
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        store_games(few, 10)
        store_games(many, 10_000)
        starts = [
            (seconds_to_import(), seconds_to_ready(few), seconds_to_ready(many)) for _ in range(15)
        ]
        imports, with_few, with_many = map(median, zip(*starts, strict=True))
        print(f"ready in {with_few:.2f} s: {with_few / imports:.2f} x the imports (limit 2)")
        print(f"start with 10,000 stored games: {with_many / with_few:.2f} x that with 10")

        presses = [press_times(folder / "state")[0] for folder in (few, many, many, few)]
        with_few, with_many = presses[0] + presses[3], presses[1] + presses[2]
        coached, reads, waits = press_times(scratch, coach=True)
        for name, times in ("", with_few), (" with the coach", coached):
            middle, high = median(times), quantiles(times, n=100)[-1]
            print(f"ROLL{name} takes {middle:.1f} ms; 99 in 100 under {high:.1f} ms (limit 20)")
        print(f"{len(coached)} presses on a throw that was read: {reads} reads, {waits} waits")
        ratio = median(with_many) / median(with_few)
        print(f"a press with 10,000 stored games: {ratio:.2f} x that with 10")

        with closing((rig := Rig(few / "state")).box):
            rig.start()
        share, peak = idle_cost(few)
        print(f"watching a still tray: {share:.2%} of a core (limit 0.5%),", end=" ")
        print(f"{peak:.0f} MB (limit 130)", flush=True)

        tray, photo = VirtualTray(1), str(Path(scratch, "throw.png"))
        tray.throw(rules.FACES)
        cv2.imwrite(photo, tray.picture())
        fresh = f"from tests.bench.daemon import memory_over_games; memory_over_games({photo!r})"
        subprocess.run([sys.executable, "-c", fresh], check=True)


if __name__ == "__main__":
    main()
