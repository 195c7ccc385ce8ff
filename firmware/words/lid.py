"""The page for the lid: one printable HTML file, which needs nothing beside it."""

from html import escape
from importlib import resources
from math import ceil
from string import Template

from firmware.config import score_card
from firmware.words.rule_sets import title
from rules import RuleSet, counter_choices

# The sizes in the template suit Helvetica and its like. A wider font is shrunk until it fits.
SCRIPT = """
for (const part of document.querySelectorAll("section")) {
  let size = parseFloat(getComputedStyle(part).fontSize);
  while (part.scrollHeight > part.clientHeight && size > 8) {
    part.style.fontSize = `${(size -= 0.25)}px`;
  }
}
document.querySelector("button").onclick = () => print();
"""

_PIPS = ("", "4", "26", "246", "0268", "02468", "023568")  # cells of a 3 x 3 grid
_LETTERS_IN_A_LINE = 60


def lid(rules: RuleSet) -> str:
    rows, conditions = [*score_card.rows(rules)], [*score_card.conditions(rules)]
    points = "".join(_row(row, rules) for row in rows)
    wrapped = sum(ceil(len(line) / _LETTERS_IN_A_LINE) for line in conditions)
    template = resources.files("firmware.words").joinpath("lid.html").read_text("utf-8")
    return Template(template).substitute(
        title=escape(title(rules.name)),
        points=points,
        conditions="".join(f"<li>{escape(line)}</li>" for line in conditions),
        lines=len(rows) + points.count("<small>") + wrapped,
        banking=_how_to_bank(rules),
        script=SCRIPT,
    )


def _how_to_bank(rules: RuleSet) -> str:
    """A press is needed wherever the next player's throw could look like playing on."""
    if rules.piggyback:
        return "press BANK."
    but = " For hot dice, press BANK." * rules.bank_hot_dice
    return f"press BANK, or just hand the dice on.{but}"


def _row(row: score_card.Row, rules: RuleSet) -> str:
    dice = tuple(map(int, row.example))
    points = escape(row.points).replace(" x ", " &times; ")
    for choice in counter_choices(dice, rules):
        if choice.dice == dice and " " in row.points:  # words, and not yet a number
            points += f"<small>these score {choice.points:,}</small>"
    cells = "".join(map(_die, dice)), escape(row.counters.capitalize()), points
    return f"<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"


def _die(face: int) -> str:
    spots = (divmod(int(cell), 3) for cell in _PIPS[face])
    pips = "".join(f'<circle cx="{26 + 24 * x}" cy="{26 + 24 * y}" r="10"/>' for y, x in spots)
    body = '<rect x="4" y="4" width="92" height="92" rx="18"/>'
    return f'<svg viewBox="0 0 100 100">{body}{pips}</svg>'
