"""Short tunes that can be told apart without words."""

from enum import Enum

import numpy as np

from hardware.speaker import RATE, Samples

_NOTE_SECONDS = 0.11
_RING_SECONDS = 0.3
_PITCH_HZ = 660  # a speaker of 40 mm gives little below 500 Hz


class Chime(Enum):
    """Its notes, in semitones. Of several, the first in this order is played."""

    WIN = (0, 4, 7, 12, 7, 12, 16)
    REFUSAL = (-4, -4)
    QUESTION = (5, 0, 9)
    FINAL_ROUND = (12, 7, 12, 7)
    HOT_DICE = (4, 7, 12, 16)
    BUST = (2, -1, -4)
    BANK = (7, 12)
    THROW = (7,)
    CHANGE = (0,)


def samples(chime: Chime) -> Samples:
    time, step = np.arange(int(_RING_SECONDS * RATE)) / RATE, int(_NOTE_SECONDS * RATE)
    swell = np.minimum(time / 0.005, 1) * (1 - time / _RING_SECONDS) ** 3  # with no click
    sound = np.zeros(step * (len(chime.value) - 1) + len(time), np.float32)
    for index, semitones in enumerate(chime.value):
        note = np.sin(2 * np.pi * _PITCH_HZ * 2 ** (semitones / 12) * time)
        sound[index * step :][: len(time)] += 0.5 * swell * note
    return sound
