"""The guided run: a dialogue between a camera and the person at the tray."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol

from firmware.calibration import problems
from firmware.calibration.problems import Problem
from firmware.calibration.survey import Corners, Sample, Site, Survey, locate, survey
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

    def show(self, sample: Sample, outline: Outline) -> None: ...

    def request(self, task: str, dice: int) -> None:
        """Wait until the person has done this. `dice` is how many then lie in the tray."""

    def confirm(self, question: str, *, default: bool) -> bool: ...

    def focus(self, measure: Callable[[], float]) -> None:
        """Show the sharpness over and over, until they have finished turning the lens."""


class GuidedRun:
    """`known` is the last calibration's tuning, kept for whatever cannot be measured now."""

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
        self._samples: list[Sample] = []  # those with dice
        self._problems: list[Problem] = []
        self._said: set[Problem] = set()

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
        self._find_tray(self._take_sample())

    def _find_tray(self, sample: Sample) -> None:
        self._site = locate([sample], self._corners)
        self._person.show(sample, self._site.outline)
        if self._site.outline.shape:
            self._report(problems.on_outline(self._site.outline))
            if not self._person.confirm("Is all of the tray inside the line?", default=True):
                self._site = Site(Outline(), problems.WRONG_OUTLINE)
        self._report([self._site.problem] if self._site.problem else [])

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
        self._problems += [problems.FLICKER] * (not flicker.cured)
        self._problems += [problems.TOO_DARK] * is_starved(exposure)
        if flicker.mains_hz:
            self._person.tell(f"The light flickers with {flicker.mains_hz} Hz mains.")
        elif flicker.cured:
            self._person.tell("The light does not flicker.")

        sample = self._sample_with_dice()
        if self._site.outline.moved(sample.picture):
            self._person.tell("The camera has moved since the first step. This is its view now.")
            self._find_tray(sample)
        else:
            self._person.show(sample, self._site.outline)
        self._keep(sample)
        self._report(self._survey().problems)

    def _trials(self) -> None:
        right = 0
        for number in range(1, TRIAL_THROWS + 1):
            self._person.request(f"Throw {number} of {TRIAL_THROWS}: throw the dice", dice=6)
            sample = self._take_sample()
            self._person.show(sample, self._site.outline)
            self._keep(sample)
            right += self._is_read_right(sample)
        if right == TRIAL_THROWS:
            return
        summary = f"{right} of {TRIAL_THROWS} trial throws were read right."
        self._report(self._survey().problems)
        if not self._person.confirm(f"Only {summary} Save anyway?", default=False):
            raise InputError("the calibration was not saved, and nothing has changed")
        self._problems.append(Problem("trials_failed", f"Only {summary}"))

    def _is_read_right(self, sample: Sample) -> bool:
        """Read the dice with the new calibration, and ask whether that is right."""
        reading = Reader(self._survey().calibration.tray).read(sample.picture)
        faces = " ".join(map(str, reading.faces))
        if reading.sure and faces:
            return self._person.confirm(f"It reads {faces}. Is that right?", default=True)
        cause = reading.doubt.replace("_", " ") if reading.doubt else "no dice"
        self._person.tell(f"The table would refuse this throw: {cause}.")
        return False

    def _keep(self, sample: Sample) -> None:
        """Add the sample to those measured. First ask about any dice outside the outline."""
        outside = sample.outside(self._site.outline)
        if outside:
            where = problems.place(outside[0].x / sample.size[0], outside[0].y / sample.size[1])
            question = f"The {outside[0].face} at {where} is ignored. Is it outside the tray?"
            if not self._person.confirm(question, default=True):
                self._site = Site(Outline(), problems.WRONG_OUTLINE)
                self._report([problems.WRONG_OUTLINE])
        self._samples.append(sample)

    def _sample_with_dice(self) -> Sample:
        for _ in range(_TRIES - 1):
            if (sample := self._take_sample()).reading.dice:
                return sample
            self._person.show(sample, self._site.outline)
            self._report(survey(self._site, [sample], self._tuning).problems)
            self._person.request("See that the dice are in the tray, and well lit", dice=6)
        if not (sample := self._take_sample()).reading.dice:
            raise InputError("no dice can be seen, so nothing has changed; try tenk doctor")
        return sample

    def _take_sample(self) -> Sample:
        """Try a few pictures for a sure reading, since the dice or a hand may still be moving."""
        for _ in range(_TRIES):
            picture = self._camera.picture()
            if (reading := self._reader.read(picture)).sure:
                break
        return Sample(picture, reading)

    def _survey(self) -> Survey:
        found = survey(self._site, self._samples, self._tuning)
        # The person has already said that the line is right, and that those dice are outside.
        noted = [
            problem
            for problem in found.problems
            if problem.code not in ("dice_outside", "no_walls")
        ]
        return replace(found, problems=tuple(dict.fromkeys([*noted, *self._problems])))

    def _report(self, noted: Iterable[Problem]) -> None:
        for problem in noted:
            if problem not in self._said:
                self._said.add(problem)
                self._person.tell(problem.text)
