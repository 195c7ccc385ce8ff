"""What `tenk play` adds to the state: the tray, the OLED, and advice for a newcomer."""

from dataclasses import dataclass
from typing import Literal

from firmware.table.commands import Faces
from firmware.table.corrections import faces_of


@dataclass(frozen=True)
class ShownDie:
    """Its top face is in fractions of the picture's width and height, so that it can be clicked."""

    face: int
    x: float = 0.0
    y: float = 0.0
    size: float = 0.0
    body: str = ""  # colours, as CSS has them
    pips: str = ""
    id: str = ""
    role: Literal["thrown", "kept", "counter", "seen"] = "seen"
    scores: bool = False  # it is in some legal counters
    movable: bool = False


@dataclass(frozen=True)
class Offer:
    """A button beside the tray."""

    label: str
    count: int = 0  # of the dice that it throws
    enabled: bool = False


@dataclass(frozen=True)
class Scene:
    source: Literal["virtual", "photo", "webcam", "video"]
    picture: str = ""  # changes whenever the picture does
    tray: tuple[ShownDie, ...] = ()
    rail: tuple[ShownDie, ...] = ()
    moving: bool = False  # or the camera has yet to see the dice at rest
    unread: bool = False  # a throw is waiting to be scored
    disputed: bool = False  # and the table has refused it, or a player has put it off
    throw: Offer = Offer("")
    other_throw: Offer | None = None

    @property
    def kept(self) -> Faces:
        return faces_of(die for die in self.tray + self.rail if die.role == "kept")


@dataclass(frozen=True)
class Tip:
    news: str
    next: str
    button: Literal["roll", "bank", "throw"] | None = None  # that is wanted now


@dataclass(frozen=True)
class Entry:
    code: str
    label: str
    dice: Faces
    note: str


@dataclass(frozen=True)
class Menu:
    """The OLED's open dialog."""

    id: str
    code: str
    title: str
    text: str
    dice: Faces
    answers: tuple[Entry, ...]
    selected: int


@dataclass(frozen=True)
class Tabletop:
    scene: Scene
    advice: Tip
    screen: str  # the OLED's pixels, in hex
    dim: bool
    dialog: Menu | None
    off: bool = False
