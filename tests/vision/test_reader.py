import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import resources
from random import Random

import cv2
import numpy as np
import pytest

from hardware.geometry import MODULE_2, TRAY_LENGTH, TRAY_WIDTH
from hardware.virtual import VirtualTray, scenery
from hardware.virtual.dice import Make, VirtualDie
from hardware.virtual.lens import Lens
from hardware.virtual.sprites import die_sprites
from vision import Doubt, Reader, Tray, annotate
from vision.finder import Finder

LENS = Lens(MODULE_2, 1280)
WHITE = Make(16, (240, 242, 244), (28, 26, 26), rounding=0.1, pip_size=0.18)
RED = replace(WHITE, body=(44, 40, 200), pips=(240, 242, 244))
RUN = (1, 2, 3, 4, 5, 6)
ROW = [VirtualDie(WHITE, face, 26 * face - 91, -35, 0.4 * face) for face in RUN]


def picture_of(*dice, on=None):
    picture = scenery.empty_tray(LENS).copy() if on is None else on
    for layer in zip(*(die_sprites(die, LENS) for die in dice), strict=True):
        for sprite in layer:
            sprite.paint(picture)
    return scenery.expose(picture, 1.0, Random(0))


def pixel_of(die):
    return LENS.project((die.x, die.y, die.make.size)).tolist()


def tray_within(left, right, die_sizes=None):
    edge = TRAY_WIDTH / 2 + 8
    corners = LENS.project([(left, -edge, 0), (right, -edge, 0), (right, edge, 0), (left, edge, 0)])
    return Tray(tuple(map(tuple, corners / (LENS.width, LENS.height))), die_sizes)


@pytest.fixture(scope="module")
def read():
    return Reader().read


@pytest.fixture(scope="module")
def run():
    return picture_of(*ROW)


def assert_sure(reading, faces):
    assert (reading.faces, reading.doubt) == (tuple(sorted(faces)), None)


@pytest.mark.parametrize("seed", range(8))
def test_mismatched_dice_are_read(read, seed):
    faces = Random(seed).choices(RUN, k=6)
    tray = VirtualTray(seed)
    tray.throw(faces)
    assert_sure(read(tray.picture()), faces)


def test_each_die_has_its_place_size_pips_and_other_faces(read, run):
    for seen, die in zip(read(run).dice, ROW, strict=True):
        width = 16 * LENS.scale(16)
        assert seen.face == die.face == len(seen.pips)
        assert math.dist((seen.x, seen.y), pixel_of(die)) < 0.06 * width
        assert seen.size == pytest.approx(width, rel=0.1)
        assert all(math.dist(pip, (seen.x, seen.y)) < width / 2 for pip in seen.pips)
        assert sorted((seen.face, *seen.other_faces)) == list(RUN)


def test_touching_dice_are_told_apart(read):
    faces = 3, 3, 6, 1, 1, 2
    block = [VirtualDie(WHITE, f, 16 * (i % 3), 16 * (i // 3), 0) for i, f in enumerate(faces)]
    assert_sure(read(picture_of(*block[::-1])), faces)


def test_a_die_that_touches_an_upright_two_is_read_though_the_finder_misses_it(read, monkeypatch):
    two, three = VirtualDie(replace(WHITE, pip_size=0), 1, 0, 0, 0), VirtualDie(WHITE, 3, 0, 16, 0)
    picture = picture_of(three, two)
    x, y = map(round, pixel_of(two))
    for aside in -14, 14:
        cv2.circle(picture, (x + aside, y), 8, WHITE.pips, -1, cv2.LINE_AA)
    search = Finder.search

    def sees_only_the_two(*arguments):
        found = search(*arguments)
        near = [each for each in found.candidates if math.dist(each.square[:2], (x, y)) < 25]
        return replace(found, candidates=near)

    monkeypatch.setattr(Finder, "search", sees_only_the_two)
    assert read(picture).faces == (2, 3)


def test_dice_of_10_and_25_mm_are_read_together(read):
    small, large = replace(RED, size=10), replace(WHITE, size=25)
    dice = VirtualDie(small, 5, -40, 20, 1), VirtualDie(large, 2, 30, -10, 2)
    assert_sure(read(picture_of(*dice)), (2, 5))


@pytest.mark.parametrize("share", [0.025, 0.1, 0.4])
def test_a_die_of_any_share_of_the_picture_is_read(read, share):
    side = round(16 * LENS.scale(16) / share)
    picture = cv2.getRectSubPix(picture_of(VirtualDie(RED, 4, 0, 0, 1)), (side, side), (640, 480))
    assert_sure(read(picture), (4,))


def test_forty_dice_are_read(read):
    dice = [VirtualDie(WHITE, 1 + i % 6, i % 8 * 23 - 80, i // 8 * 26 - 52, i) for i in range(40)]
    assert_sure(read(picture_of(*dice)), [die.face for die in dice])


@pytest.mark.parametrize("code", [cv2.COLOR_BGR2GRAY, cv2.COLOR_BGR2BGRA, cv2.COLOR_BGR2RGB])
def test_colour_is_not_needed(read, run, code):
    assert_sure(read(cv2.cvtColor(run, code)), RUN)


def test_an_empty_tray_is_surely_empty(read):
    assert_sure(read(picture_of()), ())


def test_spots_that_are_no_dice_are_not_counted(read):
    picture = picture_of(ROW[2])
    for x, y in (500, 600), (530, 630), (560, 660), (800, 560), (900, 700):
        cv2.circle(picture, (x, y), 7, (20, 20, 20), -1, cv2.LINE_AA)
    assert_sure(read(picture), (3,))


@pytest.mark.parametrize("colour", [(240, 242, 244), (120, 160, 190), (20, 20, 20)])
@pytest.mark.parametrize("face", RUN)
def test_a_die_on_a_printed_ring_is_not_dropped(read, face, colour):
    picture = scenery.empty_tray(LENS).copy()
    cv2.circle(picture, (640, 480), 66, colour, 24, cv2.LINE_AA)
    reading = read(picture_of(VirtualDie(WHITE, face, 0, 0, face), ROW[0], on=picture))
    assert not reading.sure or reading.faces == (1, face)


def test_small_dice_in_a_cup_are_read(read):
    picture = scenery.empty_tray(LENS).copy()
    cv2.circle(picture, (640, 480), 95, (25, 22, 22), -1, cv2.LINE_AA)
    cv2.circle(picture, (640, 480), 100, (130, 170, 190), 14, cv2.LINE_AA)
    places = {3: (-8, -5), 4: (8, -5), 5: (0, 8)}
    dice = [VirtualDie(replace(WHITE, size=9), face, *at, face) for face, at in places.items()]
    assert_sure(read(picture_of(*dice, on=picture)), places)


def test_rounded_wooden_dice_with_brass_pips_are_read(read):
    wooden = Make(16, (52, 66, 108), (110, 180, 210), rounding=0.3, pip_size=0.13)
    assert_sure(read(picture_of(*(replace(die, make=wooden) for die in ROW))), RUN)


@pytest.mark.parametrize(("softness", "tint"), [(9, (0.95, 0.75, 0.55)), (2, (0.3, 0.25, 0.3))])
def test_a_second_lamp_s_shadows_are_no_dice(read, softness, tint):
    shade = np.zeros((LENS.height, LENS.width), np.float32)
    for die in ROW:
        x, y = map(round, pixel_of(die))
        cv2.rectangle(shade, (x - 36, y + 20), (x + 36, y + 115), 1, -1)
    shade = cv2.GaussianBlur(shade, (0, 0), softness)[..., None]
    floor = np.full((LENS.height, LENS.width, 3), (140, 160, 185)) * (1 - shade + shade * tint)
    assert_sure(read(picture_of(*ROW, on=floor.astype(np.uint8))), RUN)


@pytest.mark.parametrize("radius", [20, 35, 50])
def test_a_lamp_s_glare_on_a_varnished_table_is_no_die(read, radius):
    down, across = np.mgrid[: LENS.height, : LENS.width]
    glare = 170 * np.exp(-0.5 * (np.hypot(across - 700, down - 640) / radius) ** 2)
    floor = np.add((50, 85, 150), glare[..., None]).clip(0, 255)
    assert_sure(read(picture_of(*ROW, on=floor.astype(np.uint8))), RUN)


@pytest.mark.parametrize("scales", [(1.4, 1), (0.7, 1)])
def test_a_stretched_picture_is_read(read, run, scales):
    assert_sure(read(cv2.resize(run, None, None, *scales)), RUN)


def test_a_dim_blurred_hand_is_not_an_empty_tray(read):
    tray = VirtualTray(1)
    tray.hand = True
    assert not read(cv2.blur(tray.picture(), (45, 25)) // 3).sure


def test_a_hint_of_skin_is_a_doubt_only_where_there_are_no_dice(read, run, monkeypatch):
    search = Finder.search

    def half_sees_a_hand(*arguments):
        found = search(*arguments)
        found.hand[: len(found.hand) // 4] = 0.5
        return found

    monkeypatch.setattr(Finder, "search", half_sees_a_hand)
    assert read(picture_of()).doubt is Doubt.HAND
    assert_sure(read(run), RUN)


def test_the_dice_beside_a_hand_are_still_given(read):
    tray = VirtualTray(2)
    tray.throw([2, 6], places=[(-80, -40), (-75, 30)])
    tray.hand = scenery.Hand(x=100, y=60, heading=0)
    reading = read(tray.picture())
    assert (reading.faces, reading.doubt) == ((2, 6), Doubt.HAND)


def test_a_hand_is_named(read):
    tray = VirtualTray(1)
    tray.throw(RUN)
    tray.hand = True
    assert read(tray.picture()).doubt is Doubt.HAND


def test_motion_blur_is_named(read, run):
    assert read(cv2.blur(run, (31, 1))).doubt is Doubt.MOVING


@pytest.mark.parametrize("radius", [6, 10, 16])
def test_defocus_is_named(read, run, radius):
    assert read(cv2.GaussianBlur(run, (0, 0), radius)).doubt is Doubt.BLURRED


@pytest.mark.parametrize("light", [0, 0.02, 0.05])
def test_darkness_is_named(read, run, light):
    assert read((run * light).astype(np.uint8)).doubt is Doubt.DARK


def test_dim_light_will_do(read, run):
    assert_sure(read(run // 6), RUN)


def test_a_stacked_die_is_named(read):
    under, over = VirtualDie(WHITE, 3, 20, 20, 0), VirtualDie(RED, 5, 25, 22, 0.7, lift=16)
    assert read(picture_of(*ROW[:4], under, over)).doubt is Doubt.STACKED


@pytest.mark.parametrize("degrees", [30, 45])
def test_a_cocked_die_is_named(read, degrees):
    cocked = VirtualDie(RED, 5, 10, 15, 0, lift=3, tumble=(math.radians(degrees), 0))
    assert read(picture_of(*ROW[:5], cocked)).doubt is Doubt.COCKED


@pytest.mark.parametrize("beyond", [-12, 0, 12])
def test_a_die_cut_by_the_edge_is_named(read, run, beyond):
    assert read(run[:, : round(pixel_of(ROW[5])[0]) + beyond]).doubt is Doubt.CUT_OFF


@pytest.mark.parametrize("numeral", ["", "5"])
def test_a_die_without_pips_is_doubted_and_pointed_out(read, numeral):
    blank = VirtualDie(replace(WHITE, pip_size=0), 1, 30, 25, 0.2)
    picture = picture_of(*ROW[:5], blank)
    x, y = map(round, pixel_of(blank))
    cv2.putText(picture, numeral, (x - 16, y + 16), cv2.FONT_HERSHEY_SIMPLEX, 1.6, (20, 20, 20), 4)
    reading = read(picture)
    [culprit] = [die for die in reading.dice + reading.suspects if die.doubt]
    assert reading.doubt is culprit.doubt is Doubt.UNREADABLE
    assert math.dist((culprit.x, culprit.y), (x, y)) < 20


@pytest.mark.parametrize(
    "shape", [(0, 0, 3), (1, 1), (1, 1, 3), (2, 5000, 3), (24, 24), (3000, 25)]
)
def test_no_size_of_picture_is_a_problem(read, shape):
    assert read(np.full(shape, 128, np.uint8)).faces == ()


def test_noise_holds_no_sure_dice(read):
    reading = read(np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8))
    assert not (reading.sure and reading.dice)


def test_readings_depend_on_the_picture_alone_which_is_left_as_it_was(read, run):
    before, other = run.copy(), np.rot90(run)[::2, ::2]
    alone = [Reader().read(picture) for picture in (run, other)]
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(read, [run, other] * 2)) == alone * 2
    assert (run == before).all()


def test_a_tray_leaves_out_the_dice_beyond_its_outline(read, run):
    reading = Reader(tray_within(-26, 52, die_sizes=(0.02, 0.15))).read(run)
    assert_sure(reading, (3, 4, 5))
    for inside, whole in zip(reading.dice, read(run).dice[2:5], strict=True):
        assert math.dist((inside.x, inside.y), (whole.x, whole.y)) < 2


def test_a_hand_counts_only_over_the_tray():
    tray = VirtualTray(2)
    tray.throw([2, 6], places=[(-80, -40), (-75, 30)])
    tray.hand = scenery.Hand(x=100, y=60, heading=0)
    picture = tray.picture()
    assert_sure(Reader(tray_within(-TRAY_LENGTH / 2, -50)).read(picture), (2, 6))
    assert Reader(tray_within(-TRAY_LENGTH / 2, TRAY_LENGTH / 2)).read(picture).doubt is Doubt.HAND


def test_a_tray_beyond_the_picture_holds_nothing(run):
    assert Reader(Tray(((2, 2), (3, 2), (3, 3)))).read(run).faces == ()


@pytest.mark.parametrize(
    ("outline", "die_sizes"),
    [(((0, 0), (1, 1)), None), (((0, 0), (1, 0), (1, math.nan)), None), (((0, 0),) * 3, (2, 1))],
)
def test_a_tray_that_makes_no_sense_is_refused(outline, die_sizes):
    with pytest.raises(ValueError, match="tray's"):
        Tray(outline, die_sizes)


def test_annotation_marks_every_pip_on_a_copy(read, run):
    grey = cv2.cvtColor(run, cv2.COLOR_BGR2GRAY)
    reading = read(grey)
    drawn = annotate(grey, reading)
    assert drawn.shape == run.shape
    marks = [drawn[round(y), round(x)].tolist() for die in reading.dice for x, y in die.pips]
    assert len(marks) == sum(RUN)
    assert all(len(set(mark)) > 1 for mark in marks)


def test_the_weights_are_under_two_megabytes():
    sizes = [len(file.read_bytes()) for file in (resources.files("vision") / "weights").iterdir()]
    assert 0 < sum(sizes) < 2_000_000
