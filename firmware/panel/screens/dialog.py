"""Questions, menus and plain messages."""

from firmware.panel.dialogs import Dialog
from firmware.panel.screens.canvas import WIDTH, Canvas, legible
from firmware.panel.screens.font import BOLD, SMALL, TEXT
from firmware.panel.view import View

_ROW = 11
_BOTTOM = 56


def options(canvas: Canvas, view: View, asked: Dialog) -> None:
    room = canvas.corner(view)
    title = legible(asked.title, view.game)
    canvas.text(title, 0, 0, room, BOLD if BOLD.width(title) <= room else TEXT)
    top = 12
    if asked.text or asked.dice:
        left = canvas.dice(asked.dice, 0, 11) + 2 if asked.dice else 0
        canvas.text(legible(asked.text, view.game), left, 11)
        top += _ROW
    rows, count = (_BOTTOM - top) // _ROW, len(asked.options)
    # One option beyond the selected one stays in view, to show that there is more.
    first = max(0, min(asked.selected - rows + 2, count - rows))
    right = WIDTH - 4 * (count > rows)
    for row, option in enumerate(asked.options[first : first + rows]):
        y = top + _ROW * row
        left = canvas.dice(option.dice, 3, y + 1) + 3 if option.dice else 3
        canvas.text(legible(option.label, view.game), left, y + 1, right - 2)
        if first + row == asked.selected:
            canvas.invert(0, y, right, _ROW)
    if count > rows:
        length = max(3, _ROW * rows * rows // count)
        canvas.invert(WIDTH - 3, top + (_ROW * rows - length) * first // (count - rows), 3, length)
    canvas.buttons("next", "choose")


def message(canvas: Canvas, title: str, text: str) -> None:
    canvas.text(title, 2, 1, WIDTH - 2, BOLD)
    canvas.invert(0, 0, WIDTH, 11)
    font, pitch = (TEXT, 10) if len(TEXT.wrap(text, WIDTH)) <= 5 else (SMALL, 8)
    lines, most = font.wrap(text, WIDTH), 50 // pitch
    for row, line in enumerate([*lines[: most - 1], " ".join(lines[most - 1 :])]):
        canvas.put(font.render(line, WIDTH), 0, 14 + pitch * row)
