"""Short, seeded versions of `make soak`."""

import subprocess
import sys
from collections import Counter

import pytest

from tests.soak import monkey, players


def test_power_cuts():
    # It forks, which is safe only in a process of its own.
    command = [sys.executable, "-m", "tests.soak.power_cuts", "25"]
    assert subprocess.check_output(command, text=True).startswith("25 kills")


def test_flips_and_cuts():
    command = [sys.executable, "-m", "tests.soak.damage", "30"]
    assert subprocess.check_output(command, text=True).startswith("30 flips and cuts")


def test_a_monkey_at_the_buttons():
    seen = monkey.soak(2000)
    assert {"throw", "bust", "bank", "undo and redo", "fix", "over", "no_camera"} <= set(seen)


def test_players_with_every_habit():
    assert players.soak(60)["silently wrong"] == 0


@pytest.mark.parametrize(
    ("seed", "throws"),
    [
        pytest.param(6105, 13, id="two dice land on their old spots under a hand"),
        pytest.param(6158, 36, id="the one die to throw lands beside its spot with its face"),
        pytest.param(6174, 36, id="a throw knocks a counter a quarter of its width"),
        pytest.param(6177, 24, id="a hand hides the sixth die of the next player"),
        pytest.param(6219, 37, id="a counter comes out from under a hand as the table sways"),
        pytest.param(7234, 15, id="the next player's sixth die is late, and five are not legal"),
        pytest.param(9037, 4, id="five dice land beside a hand, and the sixth is late"),
        pytest.param(10154, 35, id="a late bank and its throw are undone, and ROLL is pressed"),
        pytest.param(13129, 25, id="hot dice show their faces again, and the last seems pushed"),
        pytest.param(13248, 18, id="a die lands on its old spot in a throw that a hand half hides"),
        pytest.param(14136, 31, id="two dice come from under a hand, and a third seems unmoved"),
        pytest.param(14175, 29, id="the one die to throw shows its face again, and seems pushed"),
        pytest.param(14251, 40, id="it does so half a width from where it lay"),
    ],
)
def test_evenings_with_a_rare_throw(seed, throws):
    players.evening(seed, tally := Counter(), throws)
    assert (tally["throws"], tally["silently wrong"]) == (throws, 0)
