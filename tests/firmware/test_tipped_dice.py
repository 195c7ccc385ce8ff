"""Dice that show another face though nobody threw them: they toppled, or were tipped or misread."""

from dataclasses import replace

import pytest

from hardware.virtual import Hand
from rules import named_rules
from tests.support.rig import has
from vision import Die, Doubt

SPOTS = [(x, y) for y in (-25, 25) for x in (-55, 0, 55)]


@pytest.fixture
def table(rig):
    table = rig(rules=named_rules("simple")).start()
    table("slow 0.4; wait 1")
    return table


def lay_out(table, *faces):
    """With room to move each."""
    table.tray.toss(faces, SPOTS[: len(faces)], seconds=0.5)
    return table("wait 1.5")


def tip(table, index, face, way):
    die = table.tray.dice[index]
    table.tray.slide(die, replace(die, face=face, y=die.y + way), seconds=0.15)


def test_a_die_that_topples_by_itself_mends_the_throw(table):
    has(lay_out(table, 1, 2, 3, 4, 6, 6), turn=100)
    tip(table, 1, face=1, way=12)
    has(table("wait 2"), dice=[1, 1, 3, 4, 6, 6], turn=200, asks=None)


def test_a_die_that_topples_takes_a_bust_back(table):
    has(lay_out(table, 2, 2, 3, 4, 6, 6), player=1)
    tip(table, 2, face=5, way=12)
    has(table("wait 2"), player=0, turn=50, asks=None)


def test_a_die_that_is_read_otherwise_where_it_lay_is_asked_about(table):
    table.reader.distort = lambda reading: replace(
        reading, dice=tuple(replace(d, face=1) if d.face == 2 else d for d in reading.dice)
    )
    table.tray.toss((1, 2, 3, 4, 6, 6), SPOTS, seconds=0.5)
    has(table("wait 1.2"), turn=200)
    table.reader.distort = lambda reading: reading
    has(table("hand on; wait 0.2; hand off; wait 6"), asks="which_thrown")
    has(table("choose 123466"), turn=100)


def test_a_die_that_tips_long_after_the_throw_is_asked_about(table):
    lay_out(table, 1, 2, 3, 4, 6, 6)
    table("wait 5")
    tip(table, 1, face=1, way=12)
    has(table("wait 5"), asks="which_thrown")
    has(table("choose 123466"), turn=100, unsure=False)


def test_a_die_that_a_hand_tips_keeps_its_face_but_may_have_toppled(table):
    lay_out(table, 1, 2, 3, 4, 6, 6)
    table.tray.hand = Hand(15, 20)
    table("wait 0.3")
    tip(table, 1, face=1, way=12)
    has(table("wait 0.3; hand off; wait 5"), dice=[1, 2, 3, 4, 6, 6], turn=100, asks="which_thrown")
    has(table("choose 123466"), turn=100, unsure=False)


def test_a_counter_that_is_tipped_aside_is_no_throw_while_the_die_to_throw_lies_there(table):
    has(lay_out(table, 1, 1, 1, 5, 5, 2), turn=1100)
    table.tray.hand = Hand(-40, 20)
    table("wait 0.3; take 1; wait 0.3")
    table.tray.hand = Hand(70, 70)
    table.tray.toss([3], [(-85, -50)], seconds=0.4)
    table("wait 0.7; take 2; hand off; wait 0.7")
    has(table("toss 5; wait 3"), turn=1150, asks=None)


def test_a_tipped_counter_that_was_moved_while_nothing_watched_is_no_throw(table):
    lay_out(table, 5, 5, 2, 3, 4, 6)
    table("take 2 3 4 6; wait 1; toss 1 1 2 3; wait 2; take 2 3; wait 1")
    table.tray.toss([5, 2], [(80, 50), (80, -50)], seconds=0.5)
    table("wait 0.3")
    tip(table, 0, face=4, way=12)
    has(table("wait 3; take 2; wait 1"), turn=350, asks=None)
    tip(table, 0, face=4, way=-25)
    has(table("restart; wait 5"), turn=350, player=0)


@pytest.mark.parametrize(("faces", "turn"), [((1, 1, 1, 2, 3, 4), 1000), ((1, 1, 1, 2, 3), 0)])
def test_a_thing_unlike_a_die_holds_up_a_throw_only_if_a_die_is_missing(table, faces, turn):
    coin = Die(1, 640, 700, 60, doubt=Doubt.UNREADABLE)
    table.reader.distort = lambda reading: replace(reading, doubt=coin.doubt, suspects=(coin,))
    has(lay_out(table, *faces), turn=turn)
