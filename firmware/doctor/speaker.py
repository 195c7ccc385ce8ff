"""The check of the speaker, which is optional."""

import re
import shutil
from collections.abc import Iterator
from threading import Event

from firmware.config.settings import Settings, SpeakerSettings, pins_in_use
from firmware.doctor.findings import Finding, Operator, failed, ok, skipped
from firmware.doctor.host import Host

_AMPLIFIERS_PINS = (4, 18, 19, 21)
_WIRES = "Check the amplifier's wires: VIN to pin 2, SD to 7, BCLK to 12, LRC to 35, DIN to 40."


def check_speaker(settings: Settings, host: Host, operator: Operator | None) -> Iterator[Finding]:
    device = settings.speaker.device
    cards = re.findall(r"^ *\d+ \[(\S+?) *\]", host.text("proc/asound/cards"), re.M)
    has_overlay = any(line.startswith("dtoverlay=max98357a") for line in host.boot_options())
    for pin, user in pins_in_use(settings).items():
        if has_overlay and pin in _AMPLIFIERS_PINS:
            yield failed(f"the amplifier has GPIO{pin}, which {user} needs", f"Move {user}.")
    named = re.search(r"CARD=(\w+)", device)
    present = ", ".join(cards) or "none"
    others = f'For USB audio, set [speaker] device = "plughw:CARD=NAME"; the cards are: {present}.'
    if named and named[1] not in cards:
        if has_overlay or device != SpeakerSettings().device:
            yield failed(f"there is no sound card {named[1]}", f"Plug it in, or reboot. {others}")
        else:
            yield skipped(f"none is fitted, and it is optional; the sound cards are: {present}")
    elif missing := [name for name in ("espeak-ng", "aplay") if not shutil.which(name)]:
        yield failed(f"{missing[0]} is not installed", "Run: sudo apt install espeak-ng alsa-utils")
    else:
        yield _listen(device, operator)


def _listen(device: str, operator: Operator | None) -> Finding:
    # Imported here, so that the other checks still run when a library is broken.
    from hardware import Speaker, SpeakerError

    speaker, cut = Speaker(device), Event()
    try:
        speaker.play(speaker.speech("Ten thousand.", cut), cut)
    except SpeakerError as error:
        return failed(error, "Try again while the table is silent, and as one of the group audio.")
    if not operator:
        return ok(f"{device} took the test words; in a terminal you are asked to listen")
    if operator.confirms('Did the speaker say "ten thousand"?'):
        return ok(f"{device} speaks")
    return failed(f"{device} takes sound, but none was heard", _WIRES)
