"""What the table says and asks, as values. The screens draw them, and scripts print them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

# Does what an answer says, and returns the question that follows from it, if any.
Action = Callable[[], "Question | None"]


@dataclass(frozen=True)
class Notice:
    """Two short lines that lie over the screen for a few seconds."""

    title: str
    detail: str = ""


class Refusal(Exception):
    """A press that changes nothing, with its code for the JSON."""

    def __init__(self, code: str, title: str, detail: str = "") -> None:
        super().__init__(title)
        self.code = code
        self.notice = Notice(title, detail)


@dataclass(frozen=True)
class Answer:
    code: str
    label: str
    action: Action
    dice: tuple[int, ...] = ()  # drawn before the label


@dataclass(frozen=True)
class Question:
    """A menu is a question too."""

    code: str
    title: str
    answers: tuple[Answer, ...]
    text: str = ""
    dice: tuple[int, ...] = ()  # drawn before the text
    selected: int = 0


def ask(
    code: str,
    title: str,
    answers: Iterable[Answer],
    text: str = "",
    dice: Iterable[int] = (),
    cancel: str = "Cancel",
) -> Question:
    """A question whose first answer changes nothing, so that mashing a button does no harm."""
    first = Answer("cancel", cancel, lambda: None)
    return Question(code, title, (first, *answers), text, tuple(dice))
