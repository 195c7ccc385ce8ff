"""The real espeak-ng and aplay, with a file in place of a sound card."""

import os
import shutil

import pytest

needs_sound = pytest.mark.skipif(
    not (shutil.which("espeak-ng") and shutil.which("aplay")) and not os.environ.get("CI"),
    reason="needs espeak-ng and aplay: apt install espeak-ng alsa-utils",
)


def device_for(file):
    """ALSA's own `file` device. With `|` before it, `file` is a command to pipe the sound to."""
    return f'file:FILE="{file}",FORMAT=raw'
