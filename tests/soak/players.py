"""Whole games on observations alone: python -m tests.soak.players THROWS [SEED]

The players have every habit, half of them make slips, and the seeing errs as it was measured to.
"""

import sys
from collections import Counter
from itertools import count

from training.tracker.players import Players


def soak(throws, first_seed=0):
    tally, seeds = Counter({"games wrong": 0}), count(first_seed)
    while tally["throws"] < throws:
        players = Players(seed := next(seeds), tally)
        ending, kind = players.play(), "with slips" if players.makes_slips else "with no slip"
        tally.update([f"games {ending}", f"games {kind}"])
        tally[f"questions {kind}"] += len(players.table.asked)
        if ending == "wrong":
            print(f"seed {seed}: wrong and not marked, after", *players.log[-32:], sep="; ")
    return tally


def questions_a_game(tally):
    return tally["questions with no slip"] / tally["games with no slip"]


if __name__ == "__main__":
    tally = soak(*map(int, sys.argv[1:]))
    print(*(f"{n:7} {what}" for what, n in sorted(tally.items())), sep="\n")
    print(f"{questions_a_game(tally):.2f} questions a game for players who make no slip (limit 1)")
    sys.exit(tally["games wrong"] > 0 or questions_a_game(tally) >= 1)
