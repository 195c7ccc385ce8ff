"""What phones cost, on virtual devices and the real clock: python -m tests.bench.phones (Linux)

This process is the table, with the real reader. `tenk phones` is a second, and the phones a third.
The settings are the defaults, so throws score themselves and the press that is timed is BANK.
`make bench` sets the environment as the units do.
"""

import argparse
import http.client
import multiprocessing
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from statistics import median

import cv2

import rules
from firmware.clock import RealClock
from firmware.config.settings import Settings
from firmware.phones.listening import listening
from firmware.table import commands as do
from firmware.table.passing import after_bank
from firmware.tray.recorder import STILLS_BYTES
from firmware.virtual.box import VirtualBox
from hardware import Button
from tests.bench.daemon import megabytes, store_games
from tests.support.phones import Phone, page_service, until

PHONES, STORED_GAMES, ROUNDS, PRESSES_IN_A_ROW = 12, 200, 6, 5
THROWS_ON = 0.25  # of the throws that could be banked
SETTINGS = ("no phones", "12 phones", "12 phones and two bad clients")
PLAYERS = tuple(map(rules.Player, ("Ann", "Bob", "Cy", "Di")))


def follow(phone, arrivals):
    """As the page does with the score sheet in view, which is its most costly."""
    with suppress(OSError, http.client.HTTPException), phone.following() as states:
        for state in filter(None, states):
            arrivals.put((int(state.get("revision", "-0").partition("-")[2]), time.monotonic()))
            phone.request("GET", "/phone/sheet")


def be_phones(address, code, with_bad_clients, arrivals):
    phones = [Phone(address, number) for number in range(2, PHONES + 4)]
    for phone in phones:
        assert phone.pair(code) == 200
    deaf, greedy, *good = phones
    for phone in good:
        threading.Thread(target=follow, args=[phone, arrivals], daemon=True).start()
    if not with_bad_clients:
        threading.Event().wait()
    with deaf.following():
        while True:
            for path in ("stats", "games", "backup", "sheet"):
                with suppress(TimeoutError):  # the first statistics replay every game
                    greedy.request("GET", f"/phone/{path}")


class Player:
    """Plays at the box from a thread of its own."""

    def __init__(self, box):
        self.box, self.random, self.drawn_at = box, Random(1), 0.0
        send = box.panel.data

        def timed(data):
            send(data)
            self.drawn_at = time.monotonic()

        box.panel.data = timed

    def order(self, command):
        self.box.loop.ask(do.Request(command, self.box.loop.snapshot.revision)).result()

    def throw(self):
        """A first bank takes 1,000, so a player who is not on the board has three 1s."""
        box = self.box
        if box.loop.snapshot.game.winners or box.loop.snapshot.question:
            self.begin()
        game = box.loop.snapshot.game
        count = game.dice_left(game.counters) if game.counters else game.rules.dice
        ones = [] if game.player.on_board or game.counters else [1, 1, 1]
        box.tray.throw([])
        time.sleep(0.5)
        box.throw(ones + self.random.choices(rules.FACES, k=count - len(ones)), 0.3)
        time.sleep(1.3)

    def press(self):
        """The new revision, when the button came up, and when the OLED had its last byte."""
        box = self.box
        self.throw()
        now = box.loop.snapshot
        if now.question or not after_bank(now.game) or self.random.random() < THROWS_ON:
            return self.press()
        box.fingers.push(Button.BANK)
        time.sleep(0.1)
        released = time.monotonic()
        box.fingers.release(Button.BANK)
        time.sleep(0.4)
        if box.loop.snapshot.revision != now.revision + 1 or self.drawn_at < released:
            return self.press()  # the table had a doubt
        return now.revision + 1, released, self.drawn_at

    def begin(self):
        self.order(do.NewGame(PLAYERS))
        self.order(do.Play((rules.Start(0),)))


def measure(player, setting, presses, deliveries):
    loop = player.box.loop
    if setting == SETTINGS[0]:
        player.order(do.SetPhones("off"))
        time.sleep(0.5)
        made = [player.press() for _ in range(PRESSES_IN_A_ROW)]
    else:
        player.order(do.SetPhones("show"))
        address = until(lambda: (network := loop.snapshot.phones.network) and network.address)
        time.sleep(0.5)
        loop.panel.close_menu()
        spawn = multiprocessing.get_context("spawn")
        arrivals, arrived = spawn.Queue(), []
        about = address, loop.snapshot.phones.code, setting == SETTINGS[2], arrivals
        (phones := spawn.Process(target=be_phones, args=about)).start()
        try:
            arrived += [arrivals.get(timeout=30) for _ in range(PHONES)]
            made = [player.press() for _ in range(PRESSES_IN_A_ROW)]
            while sum(revision == made[-1][0] for revision, _ in arrived) < PHONES:
                arrived.append(arrivals.get(timeout=30))
        finally:
            phones.kill()
        time.sleep(6)  # the page finds that a phone has gone only after two beats
        for revision, released, _ in made:
            times = sorted(at for each, at in arrived if each == revision)
            deliveries.append(1000 * (times[PHONES - 1] - released))
    presses += [1000 * (drawn - released) for _, released, drawn in made]


def play(box, page, rounds):
    player = Player(box)
    player.begin()
    presses, deliveries = {each: [] for each in SETTINGS}, {each: [] for each in SETTINGS}
    for setting in SETTINGS * rounds:
        measure(player, setting, presses[setting], deliveries[setting])
    alone = median(presses[SETTINGS[0]])
    for setting, times in presses.items():
        line = f"{setting}: a press takes {median(times):.1f} ms, {median(times) / alone:.2f} x"
        if reached := deliveries[setting]:
            line += f"; it reaches the last phone in {median(reached):.0f} ms"
            line += f", at worst {max(reached):.0f} of {len(reached)} (limit 100)"
        print(line)
    table, server = megabytes(key="VmHWM"), megabytes(page.pid, "VmHWM")
    print(f"peak memory: {table:.0f} MB for the table and {server:.0f} for the page:", end=" ")
    print(f"{table + server:.0f} MB (limit 190),", end=" ")
    print(f"and {table + server + (STILLS_BYTES >> 20):.0f} with a full store of pictures")


def main(rounds):
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        folder, spawn = Path(scratch), multiprocessing.get_context("spawn")
        (storing := spawn.Process(target=store_games, args=[folder, STORED_GAMES])).start()
        storing.join()
        settings = Settings().with_state(folder / "state")
        with (
            closing(VirtualBox(settings, RealClock(), seed=1)) as box,
            listening(box.loop, folder / "socket", None),
            page_service(folder / "socket") as page,
            ThreadPoolExecutor(1) as pool,
        ):
            playing = pool.submit(play, box, page, rounds)
            playing.add_done_callback(lambda _: box.loop.stop())
            box.loop.run()
            playing.result()


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m tests.bench.phones", description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="each takes about a minute")
    main(parser.parse_args().rounds)
