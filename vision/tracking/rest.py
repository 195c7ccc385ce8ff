"""What the tracker reports."""

import math
from dataclasses import dataclass
from enum import StrEnum

from vision.reading import Die, Doubt


class Activity(StrEnum):
    """What is going on in the tray just now."""

    EMPTY = "empty"
    MOVING = "moving"
    HAND = "hand"
    STILL = "still"


class Arrival(StrEnum):
    """How a die came to lie where it does, since the rest before."""

    STAYED = "stayed"
    PUSHED = "pushed"  # from elsewhere in the tray, by a hand
    KNOCKED = "knocked"  # from elsewhere in the tray, by another die or by the table's rocking
    THROWN = "thrown"  # from outside, clear of any hand
    LAID = "laid"  # from outside, in plain view beside a hand, and it never tumbled
    FROM_HAND = "from_hand"  # from outside, out of sight under a hand: laid down, or thrown
    UNSEEN = "unseen"  # while nothing was watching

    @property
    def is_new(self) -> bool:
        return self not in (Arrival.STAYED, Arrival.PUSHED, Arrival.KNOCKED)


@dataclass(frozen=True)
class TrackedDie:
    number: int  # its own for as long as it is in the tray, and never used again
    die: Die
    arrival: Arrival = Arrival.STAYED
    hidden: bool = False  # under a hand, and not seen to go
    earliest: float = -math.inf  # that it can have got here, unless it stayed
    latest: float = math.inf
    tipped: bool = False  # it is an old die, and shows another face
    resembles: frozenset[int] = frozenset()  # if it is new: the dice that have lately left


@dataclass(frozen=True)
class Rival:
    """Another story of which dice are the new ones."""

    new: frozenset[int]
    cost: float  # the natural logarithm of how many times less likely it is
    moved: frozenset[int] = frozenset()  # the old dice that the others then are


@dataclass(frozen=True)
class Departure:
    """A die left the tray between these two times."""

    number: int
    after: float
    before: float


@dataclass(frozen=True)
class Rest:
    """The dice at a moment when all that could be seen lay still."""

    number: int  # rises by one
    time: float
    dice: tuple[TrackedDie, ...] = ()
    doubt: Doubt | None = None  # the reader's, unless it is about a die that was read before
    partial: bool = False  # a hand may hide other dice
    watched: bool = True  # all the time since the rest before
    handled: bool = False  # a hand has been in since the rest before
    rivals: tuple[Rival, ...] = ()  # likeliest first
    # If the rest before was partial: the stories of both together, the likeliest first.
    retold: tuple[Rival, ...] = ()
    departures: tuple[Departure, ...] = ()  # since the rest before
    suspects: int = 0  # things that may be dice, and were not read as such

    @property
    def may_hide_a_die(self) -> bool:
        """Whether the doubt is about more than the faces of the dice that it has."""
        about_faces = any(each.die.doubt is self.doubt for each in self.dice) and not self.suspects
        return self.doubt is not None and not about_faces

    @property
    def toppled(self) -> frozenset[int]:
        """The dice that show another face, though no hand has been in."""
        return frozenset(each.number for each in self.dice if each.tipped and not self.handled)

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset(each.number for each in self.dice)

    @property
    def new(self) -> frozenset[int]:
        return frozenset(each.number for each in self.dice if each.arrival.is_new)
