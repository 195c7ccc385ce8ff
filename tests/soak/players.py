"""People who play as they like: python -m tests.soak.players THROWS [SEED]

The tracker sees rendered small frames, and reads take 0.4 s. The readings are injected, but for one
evening in a hundred, which uses the full renderer and the real reader. The players keep the true
game in their heads and answer each question truly. They never look at the score: if the table's
game differs from theirs once a throw is over and no refusal stands, it was silently wrong.
"""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import count
from random import Random
from unittest.mock import patch

import cv2

import rules
from firmware.panel import screens
from hardware import Display
from hardware.virtual.dice import drawer_of_dice
from tests.soak.evening import Evening, StrayedError
from tests.soak.monkey import BLANK, MEMORY
from tests.soak.quick_frames import draw_quickly
from tests.support.errors import failing_on_survived_errors
from tests.support.rig import Rig

EVENING = 40  # throws
*SIX_DICE, FIVE_DICE = map(rules.named_rules, rules.rule_names())
RULES = [*SIX_DICE, rules.parse_rules("piggyback = true")]


def evening(seed, tally, throws=EVENING):
    random, real = Random(seed), seed % 100 == 99
    on = random.random() < 0.8
    game = {"hands_free": random.random() < 0.6, "counters_stay": on, "auto_bank": on}
    with (
        tempfile.TemporaryDirectory(dir=MEMORY) as folder,
        patch.object(screens, "draw", screens.draw if seed % 10 == 9 else lambda _: BLANK),
        patch.object(Display, "show", lambda display, *_: None),
    ):
        pictures = "all" if real else "small"
        rule_set = FIVE_DICE if seed % 13 == 12 else RULES[seed % len(RULES)]
        rig = Rig(folder, "3", pictures, seed, rules=rule_set, **game)
        if not real:
            draw_quickly(rig)
        drawer = rig.tray._drawer = drawer_of_dice(Random(seed % 4))  # few, for the sprites' sake
        if random.random() < 0.5:
            drawer[:] = [replace(drawer[0], size=16 + n / 1000) for n in range(len(drawer))]
        rig.box.read_seconds = 0.4
        with closing(rig.start().box):
            people = Evening(rig, random, tally)
            try:
                people.play(throws)
            except StrayedError:
                how = "strayed, but said so" if people.refused else "silently wrong"
                tally[how] += 1
                print(f"seed {seed}: {how}", people.slips, people.asked, people.refused, flush=True)


def soak(throws, first_seed=0):
    tally, seeds = Counter({"silently wrong": 0}), count(first_seed)
    with failing_on_survived_errors():
        while tally["throws"] < throws:
            evening(next(seeds), tally, min(EVENING, throws - tally["throws"]))
    return tally


def question_rate(tally):
    return tally["of those, questioned"] / max(1, tally["throws with no slip"])


if __name__ == "__main__":
    cv2.setNumThreads(1)
    tally = soak(*map(int, sys.argv[1:]))
    print(*(f"{n:6} {what}" for what, n in sorted(tally.items())), sep="\n")
    print(f"{question_rate(tally):.2%} of the throws with no slip raised a question (limit 1%)")
    sys.exit(tally["silently wrong"] > 0 or question_rate(tally) >= 0.01)
