"""What following the dice costs: python -m tests.bench.tracking

All is CPU time on one thread, less that of the virtual camera's drawing.
"""

import math
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import chain
from random import Random
from statistics import mean, median, quantiles

import cv2

from firmware.tray.camera_loop import FRAME_SECONDS
from rules import FACES, named_rules
from tests.support.rig import Rig

THROWS, SLOWER = 60, 40


class Costs:
    """Times the parts of a rig. With `slower`, each takes so many times as long on its clock."""

    def __init__(self, rig, slower=0):
        self.seconds, self._drawing = defaultdict(list), 0.0
        self._clock, self._slower = rig.box.clock, slower
        loop, camera = rig.box.loop, rig.box.loop.camera
        rig.tray.picture = self._untimed(rig.tray.picture)
        self._time(
            camera._watch, "take_frame", lambda r: "moving frame" if r.frame else "still frame"
        )
        self._time(camera._reader, "read", lambda _: "reading and following")
        self._time(camera._reader._tracker, "follow", lambda _: "following", charged=False)
        self._time(camera, "on_observation", lambda _: "accounts", charged=False)
        self._time(loop.referee, "decide", lambda done: done and "deciding", charged=False)

    def _untimed(self, method):
        def untimed(*arguments):
            start, result = time.thread_time(), method(*arguments)
            self._drawing += time.thread_time() - start
            return result

        return untimed

    def _time(self, owner, name, label, charged=True):
        method = getattr(owner, name)

        def timed(*arguments):
            start, result = time.thread_time() - self._drawing, method(*arguments)
            self.seconds[label(result)].append(took := time.thread_time() - self._drawing - start)
            self._clock.sleep(self._slower * took * charged)
            return result

        setattr(owner, name, timed)


def play(rig):
    """Counters are pushed aside. Gives the seconds from rest to score, by the dice thrown."""
    random, delays, scored = Random(1), defaultdict(list), []
    rig.box.loop.listen(lambda _, events: scored.extend(rig.box.clock.now() for _ in events))
    is_scored = True
    for _ in range(THROWS):
        game, tray = rig.game, rig.tray
        kept = game.counters.dice if game.mid_turn and not game.hot_dice and is_scored else ()
        thrown = tray.dice[-len(game.dice) :] if kept else tray.dice
        for face in kept:
            thrown.remove(next(die for die in thrown if die.face == face))
        for die in thrown:
            tray.remove(die)
        if kept:
            rig.actor.hands.push_aside(kept)
        rig.actor.wait(0.5 + random.random())
        scored.clear()
        rig.actor.hands.toss(faces := random.choices(FACES, k=len(thrown) if kept else 6))
        rest = max(flight.lands for flight in tray._flights)
        rig.actor.wait(3)
        is_scored = bool(scored) and [*rig.game.dice] == sorted(faces)
        delays[len(faces)].append(scored[0] - rest if is_scored else math.inf)
    return delays


def run(slow, slower):
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(folder, pictures="all", rules=named_rules("simple"))
        with closing(rig.start().box):
            rig(f"slow {slow}")
            costs, start = Costs(rig, slower), rig.box.clock.now()
            return play(rig), costs.seconds, rig.box.clock.now() - start


def main():
    cv2.setNumThreads(1)
    delays, seconds, _ = run(slow=0.4, slower=0)
    for part, limit in (
        ("moving frame", " (limit 1.2)"),
        ("still frame", ""),
        ("following", ""),
        ("accounts", ""),
    ):
        print(f"{part}: {1000 * median(seconds[part]):.2f} ms{limit}")
    for count, each in sorted(delays.items()):
        print(
            f"{count} thrown, slow 0.4: the score is up {median(each):.2f} s after they rest,",
            end=" ",
        )
        print(f"and at most {max(each):.2f} s (limit 0.6)")

    delays, seconds, length = run(slow=0, slower=SLOWER)
    frame, every = SLOWER * quantiles(seconds["moving frame"], n=20)[-1], [*chain(*delays.values())]
    print(
        f"at {SLOWER} times the cost, 19 in 20 moving frames take under {1000 * frame:.0f} ms",
        end=" ",
    )
    print(f"of their {1000 * FRAME_SECONDS:.0f};")
    reads, loop = seconds["reading and following"], seconds["accounts"] + seconds["deciding"]
    print(f"  a picture takes {SLOWER * mean(reads):.2f} s,", end=" ")
    print(f"and the reader's worker is busy for {SLOWER * sum(reads) / length:.0%} of the play;")
    print(f"  the accounts take {SLOWER * sum(loop) / length:.0%} of the loop's time;")
    print(f"  the score is up after {median(every):.2f} s, and at most {max(every):.2f} s;")
    print(f"  {every.count(math.inf)} of {THROWS} throws were not scored as they fell")


if __name__ == "__main__":
    main()
