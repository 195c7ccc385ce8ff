"""What the OLED can lay over the game: a notice, or a question or menu with its options."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from firmware.table.commands import Command


@dataclass(frozen=True)
class Notice:
    """Two short lines that lie over the screen for a few seconds."""

    title: str
    detail: str = ""


@dataclass(frozen=True)
class Option:
    """It sends a command, or builds the dialog that follows; with neither it closes the menu."""

    code: str
    label: str
    then: "Command | Callable[[], Dialog] | None" = None
    dice: tuple[int, ...] = ()  # drawn before the label


@dataclass(frozen=True)
class Dialog:
    code: str
    title: str
    options: tuple[Option, ...]
    text: str = ""
    dice: tuple[int, ...] = ()  # drawn before the text
    selected: int = 0


def dialog(
    code: str,
    title: str,
    options: Iterable[Option],
    text: str = "",
    dice: Iterable[int] = (),
    cancel: str = "Cancel",
) -> Dialog:
    """Its first option changes nothing, so that mashing a button does no harm."""
    return Dialog(code, title, (Option("cancel", cancel), *options), text, tuple(dice))
