"""The tracker alone, on the virtual tray's frames."""

from dataclasses import replace

import numpy as np
import pytest

from hardware.camera import GLANCE_WIDTH
from hardware.virtual import Hand, VirtualTray
from tests.support.rig import TruthReader
from vision.tracking import Activity, Arrival, Rival, Tracker
from vision.tracking.motion import Motion

SPOTS = [(-60, -30), (0, -30), (60, -30)]


class Scene:
    def __init__(self):
        self.now, self.rests, self.tracker = 0.0, [], Tracker()
        self.reader = TruthReader()
        self.tray = self.reader.tray = VirtualTray(1, now=lambda: self.now)
        self.watch(0.5)
        self.tray.toss([1, 2, 3], SPOTS, seconds=0.5)
        self.watch(1)

    def watch(self, seconds):
        """Each die of the latest rest, by its face."""
        for _ in range(round(15 * seconds)):
            self.now += 1 / 15
            if self.tracker.update(self.tray.picture(GLANCE_WIDTH), self.now):
                shot = self.tracker.shoot(self.tray.picture())
                self.rests += filter(None, [self.tracker.follow(shot, self.reader.read(None))])
        return {each.die.face: each for each in self.rests[-1].dice}


@pytest.fixture
def scene():
    return Scene()


def test_thrown_dice_are_read_once(scene):
    dice = scene.watch(3)
    assert [each.arrival for each in dice.values()] == [Arrival.THROWN] * 3
    assert len(scene.rests) == 2  # the empty tray, and the throw


def test_light_shadows_and_sway_are_no_news(scene):
    for step in range(20):
        scene.tray.light, scene.tray.shadow = 0.6 + 0.4 * (step // 7), 25 * step - 250
        scene.tray.shift = (step % 2, 0)
        scene.watch(1 / 15)
    assert not any(rest.new or rest.partial for rest in scene.rests[2:])


def test_dice_that_land_where_a_shadow_has_lifted_are_no_hand(scene):
    scene.tray.shadow = 30
    scene.tray.clear()
    scene.watch(0.5)
    scene.tray.shadow = None
    scene.tray.toss([4, 5, 6], [(-10, -35), (35, -35), (55, 10)], seconds=0.5)
    assert scene.watch(0.8).keys() == {4, 5, 6}


def test_a_die_keeps_its_number_when_it_slides(scene):
    before = scene.watch(0)
    scene.tray.nudge(seconds=0.3)
    after = scene.watch(1)
    assert {face: (each.number, each.arrival) for face, each in after.items()} == {
        face: (each.number, Arrival.KNOCKED) for face, each in before.items()
    }


def test_a_die_thrown_back_onto_its_spot_with_its_face_is_new(scene):
    before = scene.watch(0)
    scene.tray.take([2])
    scene.watch(0.6)
    scene.tray.toss([2], SPOTS[1:], seconds=0.5)
    after = scene.watch(1)
    assert (after[1].number, after[3].number) == (before[1].number, before[3].number)
    assert scene.rests[-1].new == {after[2].number} != {before[2].number}


def test_a_die_that_a_hurried_throw_puts_exactly_back_may_be_new(scene):
    before, one = scene.watch(0)[1], scene.tray.dice[0]
    scene.tray.hand = Hand(-45, 15)
    scene.watch(0.3)
    scene.tray.take([1])
    scene.tray.hand = False
    scene.tray.toss([1], SPOTS[:1], seconds=0.5)
    scene.tray._flights[-1] = replace(scene.tray._flights[-1], die=one)
    scene.watch(1)
    assert scene.rests[-1].rivals[0] == Rival(frozenset([before.number]), cost=0)


@pytest.mark.parametrize("skin", [(132, 164, 222), (45, 62, 95), (145, 140, 140), (200, 90, 40)])
def test_a_hand_of_any_colour_hides_dice_and_does_not_take_them(scene, skin):
    numbers = scene.rests[-1].numbers
    scene.tray.hand = Hand(10, 10, skin=skin)
    scene.watch(0.3)
    assert scene.tracker.activity is Activity.HAND
    scene.tray.hand = False
    scene.watch(1)
    assert (scene.rests[-1].numbers, scene.rests[-1].handled) == (numbers, True)


def test_a_die_that_a_hand_seemed_to_take_has_its_number_when_it_turns_up_again(scene):
    before, die = scene.watch(0), scene.tray.dice[0]
    scene.tray.hand = Hand(60, 110)
    scene.watch(0.3)
    scene.tray.lift(die)
    scene.tracker.read_again()
    assert 1 not in scene.watch(0.5)
    scene.tray.put_back(die)
    scene.tray.hand = False
    after = scene.watch(1)[1]
    assert (after.number, after.arrival) == (before[1].number, Arrival.STAYED)


@pytest.mark.parametrize("skin", [(132, 164, 222), (45, 62, 95), (200, 90, 40)])
@pytest.mark.parametrize("watched", [False, True])
def test_a_hand_that_passed_for_scenery_hides_no_dice_once_it_has_left(scene, skin, watched):
    scene.reader.distort = lambda reading: replace(reading, doubt=None)
    scene.tray.clear()
    scene.tray.hand = Hand(10, 10, skin=skin)
    if not watched:
        scene.tracker.interrupt()
    scene.watch(1.5)
    scene.tray.hand = False
    scene.tray.toss([4, 5, 6], [(10, 10), (-70, -40), (70, -40)], seconds=0.4)
    assert scene.watch(0.8).keys() == {4, 5, 6}
    assert not scene.rests[-1].partial


def test_dice_that_changed_while_nothing_watched_are_unseen(scene):
    scene.tracker.interrupt()
    moved = scene.tray.dice[0]
    scene.tray.slide(moved, replace(moved, y=30))
    dice = scene.watch(1)
    assert not scene.rests[-1].watched
    assert [dice[face].arrival for face in (1, 2, 3)] == [Arrival.UNSEEN, *[Arrival.STAYED] * 2]


@pytest.mark.parametrize(("faces", "arrival"), [("123", Arrival.STAYED), ("132", Arrival.UNSEEN)])
def test_dice_in_their_old_pattern_are_the_old_ones_after_a_knock(scene, faces, arrival):
    scene.tracker.interrupt()
    scene.tray.clear()
    scene.tray.toss([*map(int, faces)], [(x + 8, y + 28) for x, y in SPOTS])
    assert {each.arrival for each in scene.watch(1).values()} == {arrival}


def test_a_hand_that_moves_over_a_patterned_table_is_not_taken_for_one_that_has_left():
    table = np.full((120, GLANCE_WIDTH, 3), 60, np.uint8)
    table[np.arange(120) % 8 < 3] = 160
    motion = Motion(table, 0, None)
    for step in (1, 2, 3):
        frame = table.copy()
        frame[-60 + 8 * step :, 50:110] = (60, 100, 150)
        motion.update(frame, step / 15)
        assert motion.history.latest.hand is not None
        assert not motion.hand_has_left
