from types import SimpleNamespace

import pytest

from firmware.config.settings import ButtonSettings, Settings, SpeakerSettings
from firmware.doctor.host import Host
from firmware.doctor.speaker import check_speaker
from tests.support.sound import device_for, needs_sound

HDMI = " 0 [vc4hdmi        ]: vc4-hdmi - vc4-hdmi\n                      vc4-hdmi\n"


def check(root, settings, overlay=False, person=None):
    for path, text in (
        ("proc/asound/cards", HDMI),
        ("boot/firmware/config.txt", "dtoverlay=max98357a\n" * overlay),
    ):
        (root / path).parent.mkdir(parents=True)
        (root / path).write_text(text)
    return list(check_speaker(settings, Host(root), person))


def test_a_box_with_no_speaker_is_sound(tmp_path):
    assert [finding.outcome for finding in check(tmp_path, Settings())] == ["skipped"]


def test_a_missing_card_is_named_beside_those_that_are_there(tmp_path):
    (finding,) = check(tmp_path, Settings(speaker=SpeakerSettings("plughw:CARD=Device")))
    assert finding.text == "there is no sound card Device"
    assert "vc4hdmi" in finding.remedy


def test_a_button_on_the_amplifiers_pin_is_named(tmp_path):
    clash, _ = check(tmp_path, Settings(buttons=ButtonSettings(roll=18)), overlay=True)
    assert clash.text == "the amplifier has GPIO18, which buttons.roll needs"


@needs_sound
@pytest.mark.parametrize(("heard", "outcome"), [(True, "ok"), (False, "failed")])
def test_the_person_is_asked_whether_it_spoke(tmp_path, heard, outcome):
    settings = Settings(speaker=SpeakerSettings(device_for(tmp_path / "sound")))
    (finding,) = check(tmp_path, settings, person=SimpleNamespace(confirms=lambda _: heard))
    assert finding.outcome == outcome
    assert (tmp_path / "sound").stat().st_size > 20_000
