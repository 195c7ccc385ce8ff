"""Kills the table at random moments: python -m tests.soak.power_cuts KILLS [SEED]

A child plays on, and says down a pipe what it is about to save and what its OLED has been sent.
After each kill -9 the game must be the last one shown, or the one that was being saved.
"""

import os
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

import rules
from firmware.storage import Store
from tests.support.rig import Rig


def fingerprint(record):
    if record is None:
        return "no game"
    game = record.game
    return (
        f"{record.key} {record.position} {game.scores} {game.seat} {game.dice} {game.turn_points}"
    )


def play_until_killed(folder, seed, pipe):
    def tell(kind, record):
        os.write(pipe, f"{kind} {fingerprint(record)}\n".encode())

    def announced_save(store, record):
        tell("saving", record)
        save(store, record)

    def announced_frame(values):
        send(values)
        tell("shown", rig.record)

    save, Store.save = Store.save, announced_save
    random, rig = Random(seed), Rig(folder, None, seed=seed)
    send, rig.box.panel.data = rig.box.panel.data, announced_frame
    while True:
        game = rig.game
        if rig.dialog:
            rig("choose 3" if not game else "hold roll")
        elif game.phase is rules.Phase.OVER:
            rig.box.begin(game.players)  # not by the menu, since a `?` may be asked about first
        elif random.random() < 0.1:
            rig("hold bank")
        elif game.turn_points >= max(300, game.least_to_bank) and not game.hot_dice:
            rig("bank")
        else:
            rig.box.throw(random.choices(rules.FACES, k=game.dice_to_throw[0]))
            rig("roll")


def cut(folder, seed, random):
    """What the child said before it died."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            play_until_killed(folder, seed, writing)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading) as pipe:  # noqa: PTH123
        # Some kills land in the start; the others a random time after a random save has begun.
        said, saves = [], random.randrange(8)
        while sum(line.startswith("saving") for line in said) < saves and (line := pipe.readline()):
            said.append(line)
        time.sleep(random.random() ** 3 * (0.02 if saves else 0.3))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the table died by itself"
        return [line.strip().split(" ", 1) for line in said + pipe.readlines()]


def soak(kills, seed=0):
    random, outcomes = Random(seed), Counter()
    with tempfile.TemporaryDirectory() as folder:
        shown = fingerprint(None)
        for kill in range(kills):
            after = None
            for kind, game in cut(folder, seed + kill, random):
                if kind == "shown":
                    shown, after = game, None
                else:
                    # The same move is saved again when only its `?` changes.
                    assert after in (None, shown, game), "a move was never shown"
                    after = game
            resumed = look_without_touching(Path(folder))
            assert resumed in (shown, after), f"kill {kill}: {resumed}, not {shown} or {after}"
            outcomes["the last press shown" if resumed == shown else "the one after"] += 1
            shown = resumed
    return outcomes


def look_without_touching(folder):
    """On a copy, so that the next child has to recover from the kill itself."""
    with tempfile.TemporaryDirectory() as copy:
        for file in folder.glob("games.db*"):
            Path(copy, file.name).write_bytes(file.read_bytes())
        with closing(Store(Path(copy))) as store:
            resumed = fingerprint(store.game())
            assert (store.trouble, store.warnings) == (None, [])
            return resumed


if __name__ == "__main__":
    outcomes = soak(*map(int, sys.argv[1:]))
    print(f"{outcomes.total()} kills; it came back at: {dict(outcomes)}")
