"""What the page needs of whatever is before the camera: the virtual tray, a webcam or a video."""

from typing import Protocol

from firmware.state.tabletop import Scene
from vision import Picture


class Stage(Protocol):
    """Only `picture` may be called away from the loop's thread."""

    @property
    def is_busy(self) -> bool:
        """Whether it is still doing what it was last asked to."""

    def poll(self) -> None: ...

    def scene(self) -> Scene: ...

    def picture(self) -> Picture: ...

    def throw(self, aside: bool = False) -> None:
        """What the green button does."""
