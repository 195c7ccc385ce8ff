"""Short tunes that can be told apart without words."""

import numpy as np

from firmware.words import Chime
from hardware.speaker import RATE, Samples

_NOTE_SECONDS = 0.11
_RING_SECONDS = 0.3
_PITCH_HZ = 660  # a speaker of 40 mm gives little below 500 Hz


def samples(chime: Chime) -> Samples:
    time, step = np.arange(int(_RING_SECONDS * RATE)) / RATE, int(_NOTE_SECONDS * RATE)
    swell = np.minimum(time / 0.005, 1) * (1 - time / _RING_SECONDS) ** 3  # with no click
    sound = np.zeros(step * (len(chime.value) - 1) + len(time), np.float32)
    for index, semitones in enumerate(chime.value):
        note = np.sin(2 * np.pi * _PITCH_HZ * 2 ** (semitones / 12) * time)
        sound[index * step :][: len(time)] += 0.5 * swell * note
    return sound
