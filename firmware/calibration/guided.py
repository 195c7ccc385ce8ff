"""The guided run: a dialogue between a camera and the person at the tray."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol

from firmware.calibration import advice
from firmware.calibration.advice import Advice
from firmware.calibration.survey import Corners, Look, Site, Survey, locate, survey
from firmware.calibration.tuning import find_flicker, is_starved, longest_exposure
from firmware.errors import InputError
from hardware import Camera, Tuning
from vision import Reader
from vision.calibration import Outline, sharpness

TRIAL_THROWS = 3
_STEPS = ("The tray", "Focus", "Light and scale", "Trial throws")
_TRIES = 3


class Person(Protocol):
    def begin(self, step: int, steps: int, title: str) -> None: ...

    def tell(self, text: str) -> None: ...

    def show(self, look: Look, outline: Outline) -> None: ...

    def request(self, task: str, dice: int) -> None:
        """Return when they say that they have done it. It leaves so many dice in the tray."""

    def confirm(self, question: str, *, default: bool) -> bool: ...

    def focus(self, measure: Callable[[], float]) -> None:
        """Show the sharpness over and over, until they have finished turning the lens."""


class GuidedRun:
    """`known` is the last calibration's tuning, for what this light or this camera cannot tell."""

    def __init__(
        self,
        camera: Camera,
        person: Person,
        known: Tuning,
        corners: Corners | None = None,
        mains_hz: int | None = None,
    ) -> None:
        self._camera, self._person = camera, person
        self._corners, self._mains_hz = corners, mains_hz
        self._tuning = replace(known, longest_exposure_us=None)
        self._reader = Reader()
        self._site = Site(Outline())
        self._looks: list[Look] = []  # those with dice
        self._notes: list[Advice] = []
        self._said: set[Advice] = set()

    def run(self) -> Survey:
        """Raises `InputError` if the person does not want the result, or `CameraError`."""
        self._camera.tune(self._tuning)
        self._camera.glance()  # so that a missing camera is reported before anything is asked
        steps = self._tray, self._focus, self._light, self._trials
        for number, (title, step) in enumerate(zip(_STEPS, steps, strict=True), 1):
            self._person.begin(number, len(steps), title)
            step()
        return self._survey()

    def _tray(self) -> None:
        self._person.request("Empty the tray and take your hands away", dice=0)
        self._find_tray(self._look())

    def _find_tray(self, look: Look) -> None:
        self._site = locate([look], self._corners)
        self._person.show(look, self._site.outline)
        if self._site.outline.shape:
            self._advise(advice.on_outline(self._site.outline))
            if not self._person.confirm("Is all of the tray inside the line?", default=True):
                self._site = Site(Outline(), advice.WRONG_OUTLINE)
        self._advise([self._site.trouble] if self._site.trouble else [])

    def _focus(self) -> None:
        self._person.request("Put six dice in the tray, well apart", dice=6)
        position = self._camera.autofocus()
        self._tuning = replace(self._tuning, lens_position=position and round(position, 2))
        if position is None:
            self._person.focus(lambda: sharpness(self._camera.picture()))
        elif position:
            self._person.tell(f"The lens has focused at {100 / position:.0f} cm.")

    def _light(self) -> None:
        self._person.tell("Keep your hands away for a moment.")
        flicker = find_flicker(self._camera, self._tuning)
        hertz = self._mains_hz or flicker.mains_hz or self._tuning.flicker_hz
        exposure = self._camera.exposure()
        self._tuning = Tuning(self._tuning.lens_position, hertz, longest_exposure(exposure, hertz))
        self._camera.tune(self._tuning)
        self._notes += [advice.FLICKER] * (not flicker.cured)
        self._notes += [advice.TOO_DARK] * is_starved(exposure)
        if flicker.mains_hz:
            self._person.tell(f"The light flickers with {flicker.mains_hz} Hz mains.")
        elif flicker.cured:
            self._person.tell("The light does not flicker.")

        look = self._look_for_dice()
        if self._site.outline.moved(look.picture):
            self._person.tell("The camera has moved since the first step. This is its view now.")
            self._find_tray(look)
        else:
            self._person.show(look, self._site.outline)
        self._keep(look)
        self._advise(self._survey().advice)

    def _trials(self) -> None:
        right = 0
        for number in range(1, TRIAL_THROWS + 1):
            self._person.request(f"Throw {number} of {TRIAL_THROWS}: throw the dice", dice=6)
            look = self._look()
            self._person.show(look, self._site.outline)
            self._keep(look)
            right += self._is_read_right(look)
        if right == TRIAL_THROWS:
            return
        summary = f"{right} of {TRIAL_THROWS} trial throws were read right."
        self._advise(self._survey().advice)
        if not self._person.confirm(f"Only {summary} Save anyway?", default=False):
            raise InputError("the calibration was not saved, and nothing has changed")
        self._notes.append(Advice("trials_failed", f"Only {summary}"))

    def _is_read_right(self, look: Look) -> bool:
        """Read as the table will, and ask."""
        reading = Reader(self._survey().calibration.tray).read(look.picture)
        faces = " ".join(map(str, reading.faces))
        if reading.sure and faces:
            return self._person.confirm(f"It reads {faces}. Is that right?", default=True)
        cause = reading.doubt.replace("_", " ") if reading.doubt else "no dice"
        self._person.tell(f"The table would refuse this throw: {cause}.")
        return False

    def _keep(self, look: Look) -> None:
        """Measure from this picture too, once any dice outside the outline are explained."""
        outside = look.outside(self._site.outline)
        if outside:
            where = advice.place(outside[0].x / look.size[0], outside[0].y / look.size[1])
            question = f"The {outside[0].face} at {where} is ignored. Is it outside the tray?"
            if not self._person.confirm(question, default=True):
                self._site = Site(Outline(), advice.WRONG_OUTLINE)
                self._advise([advice.WRONG_OUTLINE])
        self._looks.append(look)

    def _look_for_dice(self) -> Look:
        for _ in range(_TRIES - 1):
            if (look := self._look()).reading.dice:
                return look
            self._person.show(look, self._site.outline)
            self._advise(survey(self._site, [look], self._tuning).advice)
            self._person.request("See that the dice are in the tray, and well lit", dice=6)
        if not (look := self._look()).reading.dice:
            raise InputError("no dice can be seen, so nothing has changed; try tenk doctor")
        return look

    def _look(self) -> Look:
        """A picture that can be read surely, if one comes once the dice or a hand have settled."""
        for _ in range(_TRIES):
            picture = self._camera.picture()
            if (reading := self._reader.read(picture)).sure:
                break
        return Look(picture, reading)

    def _survey(self) -> Survey:
        found = survey(self._site, self._looks, self._tuning)
        # The person has already said that the line is right, and that those dice are outside.
        notes = [note for note in found.advice if note.code not in ("dice_outside", "no_walls")]
        return replace(found, advice=tuple(dict.fromkeys([*notes, *self._notes])))

    def _advise(self, notes: Iterable[Advice]) -> None:
        for note in notes:
            if note not in self._said:
                self._said.add(note)
                self._person.tell(note.text)
