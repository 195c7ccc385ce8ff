"""The camera's pictures of the latest throws. They are kept in memory, to spare the card."""

import secrets
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from queue import SimpleQueue

import cv2

from firmware.phones.sheet import Json
from firmware.table.record import Place
from firmware.tray.evidence import places_of
from vision import Picture
from vision.tracking import Rest

MOST_BYTES = 5 << 20
WIDTH = 480

_MOST_WAITING = 3  # at full size, for which a Zero 2 W has little memory
_QUALITY = 70

_Spot = tuple[int | None, float, float]  # a die's number and where it lay


@dataclass(frozen=True)
class _Kept:
    name: str
    jpeg: bytes
    size: tuple[int, int]  # before it was shrunk
    spots: frozenset[_Spot]


class Pictures:
    """`take` is for the loop's thread, and never waits. `on_kept` is called on another."""

    def __init__(self, on_kept: Callable[[], None]) -> None:
        self.count = 0  # that were ever kept
        self._on_kept = on_kept
        self._kept: tuple[_Kept, ...] = ()
        self._waiting: SimpleQueue[tuple[Picture, Rest | None]] | None = None
        self._view: bytes | None = None
        self._viewed = threading.Condition()

    def take(self, picture: Picture, rest: Rest | None) -> None:
        """With no rest, it is for `next_view`."""
        if rest and not rest.dice:
            return
        if not self._waiting:
            self._waiting = SimpleQueue()
            threading.Thread(target=self._work, name="pictures", daemon=True).start()
        if self._waiting.qsize() < _MOST_WAITING:
            self._waiting.put((picture, rest))

    def find(self, places: Sequence[Place]) -> Json | None:
        """The first picture in which the same dice lay just there, with a mark for each."""
        spots = _spots(places)
        kept = next((kept for kept in self._kept if spots <= kept.spots), None) if spots else None
        if not kept:
            return None
        width, height = kept.size
        marks = [(p.face, p.x / width, p.y / height, p.size / width) for p in places]
        return {"name": kept.name, "marks": [[round(part, 3) for part in mark] for mark in marks]}

    def jpeg(self, name: str) -> bytes | None:
        return next((kept.jpeg for kept in self._kept if kept.name == name), None)

    def next_view(self, ask: Callable[[], None], patience: float) -> bytes | None:
        with self._viewed:
            ask()
            return self._view if self._viewed.wait(patience) else None

    def _work(self) -> None:
        while self._waiting:
            self._keep(*self._waiting.get())

    def _keep(self, picture: Picture, rest: Rest | None) -> None:
        if not rest:
            view = as_jpeg(picture, 2 * WIDTH)
            with self._viewed:
                self._view = view
                self._viewed.notify_all()
            return
        spots = _spots(places_of(rest.dice))
        if self._kept and spots <= self._kept[-1].spots:  # dice were only lifted
            return
        size = picture.shape[1], picture.shape[0]
        kept = deque([*self._kept, _Kept(secrets.token_hex(6), as_jpeg(picture), size, spots)])
        while sum(len(each.jpeg) for each in kept) > MOST_BYTES:
            kept.popleft()
        self._kept, self.count = tuple(kept), self.count + 1
        self._on_kept()


def as_jpeg(picture: Picture, width: int = WIDTH) -> bytes:
    scale = min(1.0, width / picture.shape[1])
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


def _spots(places: Sequence[Place]) -> frozenset[_Spot]:
    return frozenset((place.number, place.x, place.y) for place in places)
