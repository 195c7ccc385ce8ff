import cv2
import numpy as np
import pytest

from hardware.virtual import VirtualTray
from vision import Die, Tray
from vision.calibration import SHARP_ENOUGH, banding, die_sizes, measure_light, sharpness

WHOLE = Tray(((0, 0), (1, 0), (1, 1), (0, 1)))


@pytest.fixture(scope="module")
def picture():
    tray = VirtualTray(1)
    tray.throw([1, 2, 3, 4, 5, 6])
    return tray.picture()


def test_sharpness_falls_with_every_turn_out_of_focus(picture):
    values = [sharpness(cv2.GaussianBlur(picture, (0, 0), blur)) for blur in (0.1, 1, 2, 4, 7)]
    assert values == sorted(set(values), reverse=True)
    assert values[2] > SHARP_ENOUGH > values[4]


def test_sharpness_is_not_brightness(picture):
    assert sharpness(picture // 4) == pytest.approx(sharpness(picture), abs=0.02)


def test_noise_is_not_sharp():
    noise = np.random.default_rng(0).normal(100, 3, (480, 640, 3)).astype(np.uint8)
    assert sharpness(noise) == sharpness(np.zeros((1, 1), np.uint8)) == 0


def test_glare_is_placed_but_a_white_die_or_a_white_tray_is_none():
    lit = cv2.circle(VirtualTray(1).picture(), (384, 288), 55, (250, 250, 250), cv2.FILLED)
    assert measure_light(lit, WHOLE, []).glare == (pytest.approx((0.3, 0.3), abs=0.01),)
    assert measure_light(lit, WHOLE, [Die(1, 384, 288, 80)]).glare == ()
    assert measure_light(np.full_like(lit, 230), WHOLE, []).glare == ()


def test_bands_show_but_a_change_of_exposure_or_a_moved_die_does_not(picture):
    bands = 1 + 0.05 * np.sin(np.linspace(0, 15, len(picture)))[:, None, None]
    assert banding(picture, (picture * bands * 0.9).astype(np.uint8)) > 0.02
    assert banding(picture, (VirtualTray(1).picture() * 0.9).astype(np.uint8)) < 0.005


@pytest.mark.parametrize("millimetres", [10, 16, 25])
def test_dice_of_any_size_leave_room_for_all_others(millimetres):
    least, greatest = die_sizes([millimetres] * 6)
    assert least < 10
    assert greatest > 25
