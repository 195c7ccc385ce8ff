"""Best play: the solve's time and memory, a hint against a read, and simulated games.

python -m tests.bench.solver [solve] [hint] [games] [five]. It fails if a figure misses its limit.
"""

import math
import os
import resource
import statistics
import sys
import time
from random import Random

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # before numpy loads

from rules import FACES, Bank, Keep, Phase, Start, Strength, Throw, named_rules, new_game, play
from rules.strategy import Coach, odds_of, shipped_table, solve
from tests.bench.simulated_games import Style, simulate
from tests.rules.positions import house
from tests.rules.simulated_turns import simulated_points_per_turn

GAMES = 100_000


def measure_solve():
    start = time.process_time()
    table = solve(named_rules())
    seconds = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    difference = abs(table.chances - shipped_table(table.rules).chances).max()
    print(f"solve: {seconds:.0f} s of one core (limit 300), {megabytes:.0f} MB (limit 500)")
    print(f"  the first player wins {table.first_player_wins:.6f}")
    print(f"  at most {difference:.0e} from the shipped table")
    return seconds <= 300 and megabytes < 500 and difference < 1e-6


def measure_hint():
    """Every throw of whole games is read from a picture and then advised on."""
    import cv2

    from hardware.virtual import VirtualTray
    from vision import Reader

    cv2.setNumThreads(1)
    coach, reader, tray, rng = Coach(named_rules()), Reader(), VirtualTray(), Random(1)
    ratios = []
    for players in (2, 4):
        game, hints, reads = play(new_game(map(str, range(players))), Start(0)), [], []
        while game.phase is not Phase.OVER:
            if game.mid_turn:
                tray.throw(game.dice)
                reads.append(milliseconds(reader.read, tray.picture()))
                hints.append(milliseconds(coach.advise, game))
            best = coach.choose(game, Strength.BEST)
            game = play(game, Keep(best.counters.dice)) if best.counters else game
            game = play(
                game, Throw(tuple(rng.choices(FACES, k=best.throw))) if best.throw else Bank()
            )
        hint, read = statistics.median(hints), statistics.median(reads)
        ratios.append(hint / read)
        print(
            f"hint, {players} players: median {hint:.1f} ms, slowest {max(hints):.1f} ms;"
            f" a read {read:.1f} ms; ratio {ratios[-1]:.2f} (limit 1)"
        )
    return max(ratios) < 1


def milliseconds(function, argument):
    start = time.process_time()
    function(argument)
    return 1000 * (time.process_time() - start)


def measure_games():
    table = shipped_table(named_rules())
    pairs = [(Style.WINS, Style.WINS)]
    for other in (Style.POINTS, Style.BANK_AT_300):
        pairs += [(Style.WINS, other), (other, Style.WINS)]
    counts = [GAMES] + [GAMES // 2] * 4
    mirror, *starts = simulate(table, dict(zip(pairs, counts, strict=True)), seed=1)
    error = math.sqrt(0.25 / GAMES)
    print(f"{GAMES:,} games each, standard error {error:.2%}")
    print(f"  against itself, going first: {mirror:.2%}; predicted {table.first_player_wins:.2%}")
    rates = [(starts[n] + 1 - starts[n + 1]) / 2 for n in (0, 2)]
    print(f"  against best points per turn: {rates[0]:.2%}")
    print(f"  against banking at 300: {rates[1]:.2%}")
    return abs(mirror - table.first_player_wins) < 3 * error and min(rates) > 0.5 + 3 * error


def measure_five_dice():
    agree = True
    for rules in ("five-thousand", "dice=5"):
        mean, error = simulated_points_per_turn(rules, 20 * GAMES)
        solved = odds_of(house(rules)).points_per_turn
        print(f"{rules}: {solved:.2f} points per turn; simulated {mean:.2f} +- {error:.2f}")
        agree &= abs(mean - solved) < 3 * error
    return agree


if __name__ == "__main__":
    parts = {
        "solve": measure_solve,
        "hint": measure_hint,
        "games": measure_games,
        "five": measure_five_dice,
    }
    passed = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(passed))
