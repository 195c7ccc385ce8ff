"""Sets each reading beside the last, and says what may have happened to the dice in between."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib import resources
from itertools import count

import numpy as np

from vision.networks import Floats, sigmoid
from vision.reading import Die, Doubt, Reading
from vision.tracking.arrivals import explanations, logits
from vision.tracking.clues import Clues, Sighting, gather, sighted
from vision.tracking.lookout import Shot
from vision.tracking.observation import Observation, Way

_MOST_DICE = 12  # of a reading, and of the dice that are remembered
# Probabilities that a die lies hidden. One that is forgotten, and then shows, would seem thrown.
_REMEMBERED, REPORTED = 0.002, 0.08


@cache
def _weights() -> dict[str, np.ndarray]:
    with resources.files("vision").joinpath("weights", "arrivals.npz").open("rb") as file:
        return {name: w.astype(np.float32) for name, w in np.load(file).items()}


class Tracker:
    """Takes the shots in order."""

    def __init__(self, remembered: Iterable[Die] = ()) -> None:
        """`remembered` lay there when the tray was last watched. They are numbered from 1."""
        self._weights = _weights()
        self._numbers, self._time, self._was_dark = count(1), -math.inf, False
        self._more = 0.0
        unknown = np.zeros((9, 3), np.float32), np.zeros(3, np.float32)
        # The dice of the last picture, and then those that may lie hidden, the likeliest first.
        self.known = {next(self._numbers): Sighting(d, -math.inf, *unknown) for d in remembered}

    def follow(self, shot: Shot, reading: Reading) -> Observation:
        if self._was_dark:  # so the dice only seem to have come with the light
            shot = replace(shot, frames=shot.frames[-1:], watched_since=shot.time)
        self._was_dark = reading.doubt is Doubt.DARK
        if self._was_dark:
            return Observation(shot.time, hidden=frozenset(self.known), doubt=Doubt.DARK)
        dice = [sighted(shot, die) for die in reading.dice]
        dice += [sighted(shot, die, is_suspect=True) for die in reading.suspects]
        seen, _ = self.compare(shot, dice[:_MOST_DICE])
        return replace(seen, doubt=None if reading.dice else reading.doubt)

    def compare(self, shot: Shot, dice: Sequence[Sighting]) -> tuple[Observation, Clues[Floats]]:
        """Sets these dice beside the known ones. The clues are returned for training."""
        earlier, watched = self.known, self._time >= shot.watched_since
        later = {next(self._numbers): each for each in dice}
        clues, departures = gather(shot, self._time, [*earlier.values()], dice)
        batch = logits(self._weights, Clues(*(each[None] for each in clues)))
        ways, pairs, lies, more = (each[0] for each in batch)
        was_hidden = any(REPORTED < each.presence < 1 for each in earlier.values())
        explained = explanations(ways, pairs, [*earlier], was_hidden)

        unseen, real = dict.fromkeys(earlier, 1.0), dict.fromkeys(later, 1.0)
        for probability, origins in explained:
            for number, origin in zip(later, origins, strict=True):
                if origin.way is Way.KNOWN:
                    unseen[origin.number] -= probability
                real[number] -= probability * (origin.way is Way.UNREAL)
        hidden = {
            number: replace(each, presence=presence)
            for (number, each), lying in zip(earlier.items(), sigmoid(lies).tolist(), strict=True)
            if (presence := unseen[number] * lying) > _REMEMBERED
        }
        known = {number: each for number, each in later.items() if real[number] > 0.5}
        known |= sorted(hidden.items(), key=lambda each: -each[1].presence)
        self.known, self._time = dict([*known.items()][:_MOST_DICE]), shot.time
        # Dice that a hand may have hidden stay in doubt until it lifts, or until they show.
        none_new = sum(p for p, origins in explained if all(o.way is Way.KNOWN for o in origins))
        self._more = max(float(sigmoid(more)), self._more * shot.hidden * none_new)
        seen = Observation(
            shot.time,
            {number: each.die for number, each in later.items()},
            explained,
            frozenset(n for n, each in hidden.items() if each.presence > REPORTED),
            dict(zip(earlier, departures, strict=True)),
            self._more,
            watched,
        )
        return seen, clues
