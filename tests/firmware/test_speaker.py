"""From the loop to ALSA, through the real engine."""

import logging
import os
import time
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from firmware.clock import VirtualClock
from firmware.workers import ThreadWorker
from hardware import Speaker, SpeakerError, speaker
from hardware.speaker import RATE
from tests.support.rig import has
from tests.support.sound import device_for, needs_sound

pytestmark = needs_sound
GAME = Path(__file__).parents[1] / "games/three-players.txt"
THOUSAND = "throw 1 1 1 2 3 4; roll"


def heard(file):
    return np.fromfile(file, "<i2") / 2**15


def test_a_whole_game_is_spoken_into_a_file(rig, tmp_path):
    file = tmp_path / "game.raw"
    table = rig("Ann,Bob,Cy", speaker=Speaker(device_for(f"|cat >> {file}")))
    said = [state["said"] for state in table.states(GAME.read_text()) if state["said"]]
    assert said[-1] == "Bust. Cy wins with 10000!"
    sound = heard(file)
    tenths = np.abs(sound[: len(sound) // 2205 * 2205]).reshape(-1, 2205).max(axis=1)
    words = len(" ".join(said).split())
    assert words > 80
    assert (tenths > 0.02).sum() / 10 > 0.25 * words
    assert len(sound) / RATE < 1.5 * words


def test_the_volume_and_the_chimes_reach_the_device(rig, tmp_path):
    table = rig(speaker=Speaker(device_for(file := tmp_path / "last.raw"))).start()
    peaks = []
    for volume in (5, 1):
        table.menu("box", "sound", "volume", volume)
        table("bank")
        peaks.append(np.abs(heard(file)).max())
    assert peaks[0] == pytest.approx(10 * peaks[1], rel=0.02)
    spoken = len(heard(file))
    table.menu("box", "sound", "chimes")
    table("bank")
    assert 0 < len(heard(file)) < spoken / 2
    table.menu("box", "sound", "off")
    file.unlink()
    table("bank")
    assert not file.exists()


def test_a_stuck_device_delays_no_press_and_only_the_latest_words_wait(rig, tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "stuck")  # aplay blocks as it opens this, since nothing reads it
    playing, texts = Event(), []

    class Watched(Speaker):
        def speech(self, text, cut):
            texts.append(text)
            return super().speech(text, cut)

        def play(self, samples, cut):
            playing.set()
            super().play(samples, cut if playing.cuts else Event())

    def worker(clock, name, wake, virtual=VirtualClock.worker):
        return ThreadWorker(name, wake) if name == "speaker" else virtual(clock, name, wake)

    playing.cuts = False  # as with a driver that a kill does not end
    monkeypatch.setattr(VirtualClock, "worker", worker)
    monkeypatch.setattr(speaker, "_PATIENCE_SECONDS", 600)
    table = rig(speaker=Watched(device_for(tmp_path / "stuck")))
    assert playing.wait(60)
    playing.cuts = True
    has(table.start()(f"{THOUSAND}; bank"), scores=[1000, 0])
    assert texts == ["New game. Ann, throw 1 die."]

    (tmp_path / "stuck").read_bytes()
    playing.clear()
    while not playing.wait(0.02):
        table("wait 0")
    assert texts[1:] == ["Ann banks 1000. On the board. Bob is next."]

    table("bank")  # a newer event kills the aplay that is stuck now
    deadline = time.monotonic() + 60
    while len(texts) < 3 and time.monotonic() < deadline:
        table("wait 0")
    assert texts[2:] == ["Nothing to bank."]


def test_a_device_that_stays_stuck_is_given_up(tmp_path, monkeypatch):
    os.mkfifo(tmp_path / "stuck")
    monkeypatch.setattr(speaker, "_PATIENCE_SECONDS", 0.1)
    with pytest.raises(SpeakerError, match="aplay hangs"):
        Speaker(device_for(tmp_path / "stuck")).play(np.zeros(100, np.float32), Event())


def test_the_engine_leaves_nothing_in_the_services_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    assert Speaker("null").speech("Bust.", Event()).any()
    assert list(tmp_path.iterdir()) == []


def test_a_missing_speaker_is_one_log_line(rig, caplog):
    caplog.set_level(logging.INFO)
    table = rig(speaker=Speaker("plughw:CARD=NoSuchCard")).start()
    has(table(f"{THOUSAND}; wait 40; bank"), scores=[1000, 0], faults=[])
    assert ["without sound" in line for line in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("name", "as_text"), [("[[h@l'oU]]", "  h@l'oU]]"), ("\x01500S Ann", " 500S Ann")]
)
def test_a_name_is_no_command_to_the_engine(name, as_text):
    speak = Speaker("null").speech
    assert np.array_equal(speak(name, Event()), speak(as_text, Event()))


@pytest.mark.parametrize("name", ["--version", "$(true)", '<break time="60s"/>', "Дмитрий"])
def test_an_odd_name_is_spoken(name):
    sound = Speaker("null").speech(name, Event())
    assert np.abs(sound).max() > 0.1
    assert len(sound) < 10 * RATE
