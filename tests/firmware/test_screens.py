"""Each screen against its reference image. `make gallery` redraws them."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import rules
from firmware.panel import screens
from firmware.panel.dialogs import Notice
from firmware.panel.screens.canvas import Canvas
from firmware.panel.screens.font import SMALL, TEXT
from firmware.panel.view import View
from tests.support.scenes import all_screens
from vision.tracking import Activity

REFERENCES = Path(__file__).parent / "screens"


def test_every_screen_matches_its_reference():
    drawn = dict(all_screens())
    assert sorted(drawn) == sorted(file.stem for file in REFERENCES.glob("*.png"))
    changed = [
        name
        for name, screen in drawn.items()
        if screen.tobytes() != Image.open(REFERENCES / f"{name}.png").tobytes()
    ]
    assert not changed


def test_drawing_off_the_screen_is_an_error():
    with pytest.raises(ValueError, match="off the screen"):
        Canvas().put(TEXT.render("wide"), 120, 0)


@pytest.mark.parametrize("font", [TEXT, SMALL])
def test_the_fonts_have_accents_greek_and_cyrillic(font):
    assert font.knows("Zoë Ångström Łukasz Nguyễn Ελένη Дмитрий")
    assert font.render("ë").tobytes() != font.render("e").tobytes()
    assert not font.knows("李明")


NAMES = st.text("WMÅÄÖЖЩ李 i.{}%", min_size=1, max_size=40)
LOST = rules.SetDice(5)
THROWS = [(1, 1, 1, 1, 1, 1), (1, 1, 1, 5, 5, 6), (2, 2, 3, 3, 4, 6), (1, 5), (5,), (2,)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    players=st.lists(st.tuples(NAMES, st.integers(-9_999, 19_999)), min_size=2, max_size=12),
    plays=st.lists(st.sampled_from([*map(rules.Throw, THROWS), rules.Bank(), LOST]), max_size=8),
    more=st.sampled_from(["", "rounds = 100000", 'overshoot = "bust"\ntarget = 100000']),
    phase=st.sampled_from([rules.Phase.ORDER, rules.Phase.PLAY, rules.Phase.PLAY]),
    crowded=st.booleans(),
    fresh=st.booleans(),
    large=st.none() | st.integers(0, 12),
)
def test_nothing_is_clipped(players, plays, more, phase, crowded, fresh, large):
    """The canvas raises an error for anything that would be."""
    seated = [rules.Player(name, score=50 * steps, on_board=True) for name, steps in players]
    rule_set = rules.parse_rules('based_on = "farkle"\npiggyback = true\ntie = "shared"\n' + more)
    game = replace(rules.new_game(seated, rule_set), phase=phase)
    for move in plays:
        try:
            game = rules.play(game, move)
        except rules.IllegalMove:
            continue
    view = View(game, fresh=fresh, new_phase=fresh, large=large)
    if crowded:
        notice = Notice("Undone:", players[0][0])
        extras = {"warning": "BANK STUCK", "activity": Activity.HAND, "notice": notice}
        extras |= {"unsure": True, "undecided": bool(game.winners)}
        view = replace(view, hint="keep 2 2 2 5 5, throw 1: wins ~100%", **extras)
    assert screens.draw(view).getbbox()
