"""Speech by espeak-ng, and sound through ALSA's aplay. Each runs as a program of its own, so one
that hangs can be killed."""

import io
import os
import subprocess
import tempfile
import time
import wave
from contextlib import suppress
from threading import Event

import numpy as np
from numpy.typing import NDArray

from hardware.errors import SpeakerError

Samples = NDArray[np.float32]  # one channel, from -1 to 1

RATE = 22_050  # espeak-ng's. A MAX98357A lacks it, so its device is named through ALSA's `plug`.
_FULL_SCALE = 32_767
_WORDS_PER_MINUTE = 160
_PATIENCE_SECONDS = 5.0  # beyond the length of the sound
_POLL_SECONDS = 0.02


class Speaker:
    """`device` is an ALSA name. Its methods raise `SpeakerError`, and end once `cut` is set."""

    def __init__(self, device: str) -> None:
        self._device = device

    def speech(self, text: str, cut: Event) -> Samples:
        # espeak-ng would take what follows [[ for phonemes, and a control character for a command.
        plain = "".join(c if c.isprintable() and c != "[" else " " for c in text)
        command = ["espeak-ng", "--stdout", "--stdin", "-b1", "-ven", f"-s{_WORDS_PER_MINUTE}"]
        spoken = _run(command, plain.encode(), _PATIENCE_SECONDS, cut)
        if cut.is_set():
            return np.zeros(0, np.float32)
        try:
            with wave.open(io.BytesIO(spoken)) as sound:
                frames = sound.readframes(len(spoken))
        except (wave.Error, EOFError) as error:
            raise SpeakerError("espeak-ng gave no sound") from error
        return np.frombuffer(frames, "<i2").astype(np.float32) / np.float32(_FULL_SCALE)

    def play(self, samples: Samples, cut: Event) -> None:
        command = ["aplay", "-q", f"--device={self._device}", "-traw", "-fS16_LE", f"-r{RATE}"]
        raw = (samples.clip(-1, 1) * _FULL_SCALE).astype("<i2").tobytes()
        _run(command, raw, len(samples) / RATE + _PATIENCE_SECONDS, cut)


def _run(command: list[str], given: bytes, seconds: float, cut: Event) -> bytes:
    """The program's output. Files stand in for pipes, which could fill up and block."""
    name = command[0]
    try:
        with (
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(given)
            stdin.seek(0)
            if cut.is_set():
                return b""
            # Or espeak-ng would look for PulseAudio, and leave that one's files among the games.
            env = os.environ | {"PULSE_SERVER": ""}
            process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, env=env)
            if not _ends(process, seconds, cut) and not cut.is_set():
                raise SpeakerError(f"{name} hangs")
            stdout.seek(0)
            stderr.seek(0)
            if process.returncode and not cut.is_set():
                said = stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise SpeakerError(said or f"{name} ended with status {process.returncode}")
            return stdout.read()
    except OSError as error:
        raise SpeakerError(f"{name}: {error.strerror}") from error


def _ends(process: "subprocess.Popen[bytes]", seconds: float, cut: Event) -> bool:
    """Whether it ended by itself. If not, it has been killed."""
    deadline = time.monotonic() + seconds
    while process.poll() is None:
        if cut.wait(_POLL_SECONDS) or time.monotonic() > deadline:
            process.kill()
            with suppress(subprocess.TimeoutExpired):  # a driver can hold on to it
                process.wait(1)
            return False
    return True
