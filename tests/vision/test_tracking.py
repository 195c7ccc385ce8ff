"""The seeing alone, on the virtual tray's frames."""

import math
from dataclasses import replace

import numpy as np
import pytest

from firmware.virtual.hands import Hands
from hardware.camera import GLANCE_WIDTH
from hardware.virtual import Hand, VirtualTray
from tests.support.rig import TruthReader
from vision import Die, Doubt
from vision.tracking import Activity, Lookout, Shots, Tracker, Way
from vision.tracking.arrivals import explanations

SPOTS = [(-60, -30), (0, -30), (60, -30)]
SKINS = [(132, 164, 222), (45, 62, 95), (145, 140, 140), (200, 90, 40)]
THROWN, LAID, UNREAL, KNOWN = Way


class Scene:
    def __init__(self):
        self.now, self.seen, self.lookout, self.tracker = 0.0, [], Lookout(), Tracker()
        self.reader, self.shots = TruthReader(), []
        self.tray = self.reader.tray = VirtualTray(1, now=lambda: self.now)
        self.watch(0.5)
        self.tray.toss([1, 2, 3], SPOTS, seconds=0.5)
        self.first = self.watch(1)

    def watch(self, seconds):
        """The first way other than KNOWN in which each face came meanwhile, or else KNOWN."""
        ways = {}
        for _ in range(round(15 * seconds)):
            self.now += 1 / 15
            if self.lookout.watch(frame := self.tray.picture(GLANCE_WIDTH), self.now):
                picture = np.broadcast_to(frame[:1, :1], (960, 1280, 3))
                self.shots.append(self.lookout.shoot(picture))
                self.seen.append(
                    seen := self.tracker.follow(self.shots[-1], self.reader.read(None))
                )
                for die, origin in zip(
                    seen.dice.values(), seen.explanations[0].origins, strict=True
                ):
                    ways[die.face] = (
                        origin.way if ways.get(die.face, KNOWN) is KNOWN else ways[die.face]
                    )
        return ways


@pytest.fixture
def scene():
    return Scene()


def test_thrown_dice_are_seen_as_thrown_and_a_still_tray_is_left_alone(scene):
    assert scene.first == {1: THROWN, 2: THROWN, 3: THROWN}
    assert scene.seen[-1].explanations[0].probability > 0.99
    assert set(scene.watch(2).values()) <= {KNOWN}
    assert scene.watch(20) == {}


def test_light_shadows_and_sway_are_no_news(scene):
    for step in range(30):
        scene.tray.light, scene.tray.shadow = 0.6 + 0.3 * (step // 10), 17 * step - 250
        scene.tray.shift = (step % 2, 0)
        assert set(scene.watch(1 / 15).values()) <= {KNOWN}
        assert scene.lookout.activity is not Activity.HAND


def test_dice_that_slide_are_the_same_dice(scene):
    before = {die.face: number for number, die in scene.seen[-1].dice.items()}
    scene.tray.nudge(seconds=0.3)
    assert set(scene.watch(0.5).values()) == {KNOWN}
    dice, origins = scene.seen[-1].dice.values(), scene.seen[-1].explanations[0].origins
    assert {die.face: origin.number for die, origin in zip(dice, origins, strict=True)} == before


def test_a_die_thrown_back_onto_its_spot_with_its_face_is_new(scene):
    scene.tray.take([2])
    scene.watch(0.2)
    scene.tray.toss([2], SPOTS[1:], seconds=0.5)
    assert scene.watch(1) == {1: KNOWN, 2: THROWN, 3: KNOWN}


def test_a_die_that_a_hand_pushes_aside_is_the_same_die(scene):
    ways = []
    Hands(scene.tray, lambda seconds: ways.extend(scene.watch(seconds).values())).push_aside([2])
    assert {*ways, *scene.watch(1).values()} == {KNOWN}


@pytest.mark.parametrize("skin", SKINS)
def test_a_hand_of_any_colour_stays_a_hand_and_the_dice_under_it_stay_known(scene, skin):
    scene.tray.hand = Hand(10, 10, skin=skin)
    scene.watch(20)
    assert scene.lookout.activity is Activity.HAND
    assert scene.seen[-1].hidden
    scene.tray.hand = False
    assert scene.watch(1) == {1: KNOWN, 2: KNOWN, 3: KNOWN}


def test_a_die_that_stays_hidden_through_many_pictures_is_not_new_when_it_shows(scene):
    scene.tray.hand = Hand(10, 10)
    for _ in range(40):
        scene.lookout.read_again(at_once=True)
        scene.watch(0.3)
    scene.tray.hand = False
    assert scene.watch(1) == {1: KNOWN, 2: KNOWN, 3: KNOWN}


def test_it_knows_when_each_die_left(scene):
    numbers = {die.face: number for number, die in scene.seen[-1].dice.items()}
    scene.lookout._pause, times = math.inf, {}
    for face in (1, 2):
        scene.tray.take([face])
        times[face] = scene.now
        scene.watch(0.6)
    scene.tray.toss([4], [(0, 40)], seconds=0.4)
    scene.watch(0.6)
    for face, time in times.items():
        after, before = scene.seen[-1].departures[numbers[face]]
        assert time - 0.1 <= after <= before <= time + 0.1


def test_a_suspect_where_no_die_is_seen_is_unreal(scene):
    coin = Die(6, 640, 800, 60, doubt=Doubt.UNREADABLE)
    scene.reader.distort = lambda reading: replace(reading, suspects=(coin,))
    scene.lookout.read_again(at_once=True)
    assert scene.watch(0.2)[6] is UNREAL


def test_after_a_gap_it_says_that_nothing_watched(scene):
    scene.lookout.interrupt()
    assert set(scene.watch(1).values()) == {KNOWN}
    assert [seen.watched for seen in scene.seen[1:]] == [True, False]


def test_in_the_dark_the_dice_are_remembered(scene):
    scene.tray.light = 0.01
    scene.watch(2.5)
    assert (scene.seen[-1].doubt, len(scene.seen[-1].hidden)) == (Doubt.DARK, 3)
    scene.tray.light = 1
    assert set(scene.watch(2).values()) == {KNOWN}


@pytest.mark.parametrize(("lifted", "left"), [([], 1), ([2], 2)])
def test_a_later_picture_replaces_one_that_waits_only_if_it_shows_its_new_dice(scene, lifted, left):
    waiting = Shots()
    waiting.add(scene.shots[-1])
    scene.tray.take(lifted)
    scene.tray.toss([4], [(0, 40)], seconds=0.4)
    scene.watch(0.6)
    waiting.add(scene.shots[-1])
    assert len(waiting._shots) == left


def test_explanations_give_each_earlier_die_to_one_later_die_and_add_up_to_one():
    ways, pairs = np.zeros((2, 3), np.float32), np.zeros((1, 2, 3), np.float32)
    found = explanations(ways, pairs - math.log(3), [7])
    assert len(found) == 3 * 3 + 2 * 3
    assert sum(each.probability for each in found) == pytest.approx(1, abs=1e-3)
    assert found[-1].probability == pytest.approx(1 / 15, rel=0.01)
