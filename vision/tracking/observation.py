"""What has happened to the dice between one picture and the next, as plain values."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from vision.reading import Die, Doubt


class Way(Enum):
    """How a die of the reading came to be there."""

    THROWN = auto()
    LAID = auto()  # by a hand, from outside the tray
    UNREAL = auto()  # it is no die, or is not in the tray
    KNOWN = auto()  # it was in the tray at the last observation, and has not been thrown since


class Origin(NamedTuple):
    way: Way
    # The rest is for a known die. With the probability that these two leave, it has not moved.
    number: int = 0  # that it had in the last observation
    rolled: float = 0.0  # the probability that it moved by itself, or was knocked
    pushed: float = 0.0  # and that a hand moved it


class Explanation(NamedTuple):
    probability: float
    origins: tuple[Origin, ...]  # of each die, in the observation's order


class Departure(NamedTuple):
    """If a die has left its spot, it did so between these two times."""

    after: float
    before: float


@dataclass(frozen=True)
class Observation:
    """Each die has a new number in each observation that shows it."""

    time: float
    dice: Mapping[int, Die] = field(default_factory=dict)
    explanations: tuple[Explanation, ...] = (Explanation(1.0, ()),)  # likeliest first
    hidden: frozenset[int] = frozenset()  # earlier dice that may lie where they cannot be seen
    departures: Mapping[int, Departure] = field(default_factory=dict)  # of the earlier dice
    more: float = 0.0  # the probability that dice have been thrown which no picture has shown
    watched: bool = True  # all the time since the last observation
    doubt: Doubt | None = None  # why no die could be read

    def still_more(self, hidden: float) -> float:
        """`more`, once hands hide only this part of what they hid, and nothing new has shown.

        If it is likely, the reader may have missed a die, and only another picture can tell.
        """
        return self.more if self.more > 0.5 else self.more * hidden
