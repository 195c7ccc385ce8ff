from dataclasses import replace

import cv2
import numpy as np
import pytest

from hardware.virtual import VirtualTray
from tests.support.emblems import ARROW, CROWN, drawing_emblems, polygon, with_emblem
from vision import Doubt, Emblem, EmptyTray, Reader
from vision.emblems import is_unlike_pips, sketch

pytestmark = pytest.mark.usefixtures("emblems_drawn")
DROP = cv2.circle(polygon((5, 0), (8, 5), (2, 5)), (32, 41), 22, 255, cv2.FILLED)
KEY = cv2.circle(polygon((4, 0), (6, 0), (6, 3), (4, 3)), (32, 40), 20, 255, 7)


@pytest.fixture
def emblems_drawn():
    with drawing_emblems():
        yield


def thrown(tray, marks, faces=(2, 3, 5), body=None):
    """These faces, and the tray's first die with these marks for its 6."""
    tray.throw((*faces, 6))
    make = with_emblem(tray._drawer[-1], 6, marks)
    [six] = (die for die in tray.dice if die.face == 6)
    tray.slide(six, replace(six, make=replace(make, body=body or make.body, size=six.make.size)))
    return tray.picture()


def taught(tray, marks, face=6):
    [die] = (die for die in Reader().read(thrown(tray, marks)).dice if die.emblem)
    return Emblem(face, die.emblem)


def test_an_untaught_emblem_is_a_die_in_doubt():
    reading = Reader().read(thrown(VirtualTray(1), ARROW))
    assert reading.doubt is Doubt.UNREADABLE
    assert sorted((bool(die.emblem), bool(die.doubt)) for die in reading.dice) == [
        *[(False, False)] * 3,
        (True, True),
    ]


@pytest.mark.parametrize("seed", [2, 3])
@pytest.mark.parametrize("marks", [DROP, KEY], ids=["drop", "key"])
def test_an_emblem_that_is_much_like_one_pip_is_asked_about(marks, seed):
    reading = Reader().read(thrown(VirtualTray(seed), marks))
    assert [die.doubt for die in reading.dice if die.emblem] == [Doubt.UNREADABLE]


@pytest.mark.parametrize("seed", [2, 3, 6])
def test_the_strokes_of_a_large_emblem_are_not_dice(seed):
    marks = np.zeros((64, 64), np.uint8)
    for x, y in (2, 2), (36, 6), (6, 36), (38, 38):
        cv2.rectangle(marks, (x, y), (x + 22, y + 22), 255, cv2.FILLED)
        cv2.circle(marks, (x + 11, y + 11), 4, 0, cv2.FILLED)
    picture = thrown(VirtualTray(seed), marks, ())
    x, y = (int(at) for die in Reader().read(picture).dice for at in (die.x, die.y))
    near = picture[max(0, y - 100) : y + 100, max(0, x - 100) : x + 100]
    reading = Reader().read(cv2.resize(near, None, fx=4, fy=4))
    assert [bool(die.emblem) for die in reading.dice + reading.suspects] == [True]


@pytest.mark.parametrize("squeeze", [1, 0.75])
def test_a_large_pip_with_a_glint_is_a_pip_from_any_angle(squeeze):
    face = np.full((56, 56, 3), 220, np.uint8)
    cv2.ellipse(face, (28, 28), (10, round(10 * squeeze)), 30, 0, 360, (30, 30, 200), cv2.FILLED)
    cv2.circle(face, (26, 26), 2, (255, 255, 255), cv2.FILLED)
    assert not is_unlike_pips(cv2.imencode(".png", face)[1].tobytes())


@pytest.mark.parametrize("seed", range(3))
def test_a_taught_emblem_is_read_at_any_angle_and_in_any_light(seed):
    tray, empty = VirtualTray(seed), EmptyTray()
    reader = Reader(emblems=[taught(tray, CROWN)])
    for tray.light in 0.5, 0.7, 1, 1.2:
        reading = reader.read(thrown(tray, CROWN), empty)
        assert (reading.faces, reading.doubt) == ((2, 3, 5, 6), None)


def test_another_emblem_or_another_die_stays_in_doubt():
    tray = VirtualTray(2)
    reader = Reader(emblems=[taught(tray, CROWN)])
    assert not reader.read(thrown(tray, ARROW)).sure
    blue, green, red = tray._drawer[-1].body
    other_colour = blue // 4, green, red
    assert not reader.read(thrown(tray, CROWN, body=other_colour)).sure


def test_an_emblem_that_was_taught_as_two_faces_stays_in_doubt():
    tray = VirtualTray(2)
    reader = Reader(emblems=[taught(tray, CROWN, 6), taught(tray, CROWN, 1)])
    assert not reader.read(thrown(tray, CROWN)).sure


def test_a_taught_emblem_that_stays_for_many_throws_never_becomes_part_of_the_tray():
    tray, empty = VirtualTray(1), EmptyTray()
    reader = Reader(emblems=[taught(tray, ARROW)])
    thrown(tray, ARROW, ())
    for faces in (1, 2), (3, 4), (5, 5), (2, 3):
        for die in tray.dice[1:]:
            tray.remove(die)
        tray.add(faces)
        assert reader.read(tray.picture(), empty).faces == (*faces, 6)


def test_a_sketch_has_the_emblem_in_its_middle_and_the_die_around_it():
    assert sketch(taught(VirtualTray(1), CROWN).picture, 12)[6][6] == "#"  # though it is large
    rows = sketch(taught(VirtualTray(1), ARROW).picture, 12)
    assert [len(row) for row in rows] == [12] * 12
    assert rows[6][6] == "#"
    assert 15 < "".join(rows).count("#") < 60
