"""Short, seeded versions of `make soak`."""

import subprocess
import sys

from tests.soak import copies, monkey, players


def test_power_cuts():
    # It forks, which is safe only in a process of its own.
    command = [sys.executable, "-m", "tests.soak.power_cuts", "25"]
    assert subprocess.check_output(command, text=True).startswith("25 kills")


def test_flips_and_cuts():
    command = [sys.executable, "-m", "tests.soak.damage", "30"]
    assert subprocess.check_output(command, text=True).startswith("30 flips and cuts")


def test_two_boxes_whose_files_are_copied_about():
    seen = copies.soak(8)
    hard = ("copies that lacked moves", "looks at a game that went two ways", "refused backups")
    assert all(seen[case] for case in hard)


def test_a_monkey_at_the_buttons():
    seen = monkey.soak(2000)
    assert {"throw", "bust", "bank", "undo and redo", "fix", "over", "no_camera"} <= set(seen)


def test_players_with_every_habit_and_slip():
    tally = players.soak(1500)
    assert tally["games wrong"] == 0
    assert tally["games right"] >= 10
    # A table that always asked would never be wrong. docs/reference/tracking.md has the rate.
    assert players.questions_a_game(tally) < 5
