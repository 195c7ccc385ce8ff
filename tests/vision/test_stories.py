"""Which dice came from outside, given when each spot was last bare and first taken."""

import math

from vision import Die
from vision.tracking.history import Passage
from vision.tracking.moves import Move, Surroundings
from vision.tracking.stories import Origin, likely_stories

OUTSIDE, STRAY = Origin


def came(face, x, at, by_hand=False):
    passage = Passage(at - 0.1, at, by_hand, hand_in_view=by_hand, tumbled=not by_hand)
    return Move(Die(face, x, 100, 40), None, passage)


def stories(departures, arrivals, stayed=0):
    around = Surroundings(stayed, aside=(), hand=False, was_bare=lambda _: False)
    return likely_stories(departures, arrivals, around)


def test_a_die_that_lay_under_a_hand_long_before_a_throw_is_no_part_of_it():
    found = stories([], [came(1, 0, at=1, by_hand=True), came(2, 200, at=4), came(3, 400, at=4)])
    assert list(found) == [(STRAY, OUTSIDE, OUTSIDE)]


def test_a_die_long_after_another_may_be_late_or_thrown_alone():
    found = stories([], [came(1, 0, at=1, by_hand=True), came(2, 200, at=4)])
    assert found.keys() == {(OUTSIDE, OUTSIDE), (STRAY, OUTSIDE)}


def test_one_late_die_does_not_make_strays_of_a_whole_throw():
    throw = [came(face, 100 * face, at=1, by_hand=True) for face in (1, 2, 3)]
    assert list(stories([], [*throw, came(4, 400, at=4)])) == [(OUTSIDE,) * 4]


def test_a_die_that_vanished_is_likelier_knocked_when_a_whole_set_lies_there():
    counter = Move(Die(5, 0, 100, 40), None, Passage(3.8, 3.9, by_hand=False))
    arrivals = [came(2, 200, at=4), came(3, 600, at=4)]
    all_thrown = [stories([counter], arrivals, n).get((OUTSIDE,) * 2, math.inf) for n in (0, 4)]
    assert all_thrown[0] < all_thrown[1]
