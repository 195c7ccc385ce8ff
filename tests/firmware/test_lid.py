"""The page for the lid, as Chromium prints it."""

import re
from contextlib import suppress
from itertools import cycle
from random import Random

import pytest

from firmware.config.score_card import rows
from firmware.words.lid import lid
from rules import BadRuleSet, counter_choices, named_rules, parse_rules, rule_names
from tests.support.browser import Hand, chromium, needs_browser

# Every row and every condition that can stand together, each with the widest figures.
BUSIEST = f"""
name = "<b>{"W" * 37}"
one = 10000
five = 5000
triple = 10000
three_ones = 100000
four_of_a_kind = "2T"
five_of_a_kind = "4T"
six_of_a_kind = "10T"
run = 100000
low_run = 50000
high_run = 75000
full_house = "T+25000"
three_pairs = 75000
four_and_pair = 100000
two_triples = 100000
nothing = 50000
opening = 50000
least_bank = 30000
bank_hot_dice = true
bust_penalty = "all"
busts_in_a_row = 10
lowest_score = -100000
piggyback = true
piggyback_opens = false
target = 100000
overshoot = "bust"
six_ones_win = true
rounds = 1000
"""
SETS = [*map(named_rules, rule_names()), parse_rules(BUSIEST)]
FONTS = "DejaVu Sans, Verdana", "Helvetica, Arial"  # the widest that are common, and the usual
PIXELS_IN_A_MM = 96 / 25.4
OVERFLOWS = """[...document.querySelectorAll(".lid, section")].some((each) =>
  each.scrollHeight > each.clientHeight || each.scrollWidth > each.clientWidth)"""


def sets_between(count):
    """Fewer lines have larger type, so the busiest set is not the only one that could overflow."""
    random, lines, sets = Random(1), BUSIEST.splitlines(), []
    while len(sets) < count:
        with suppress(BadRuleSet):
            sets.append(parse_rules("\n".join(random.sample(lines, random.randrange(len(lines))))))
    return sets


@pytest.mark.parametrize("rules", SETS, ids=[*rule_names(), "busiest"])
def test_each_example_scores_what_its_row_says(rules):
    for row in rows(rules):
        dice = tuple(map(int, row.example))
        whole = [each.points for each in counter_choices(dice, rules) if each.dice == dice]
        assert whole, row
        if re.fullmatch(r"[\d,]+", row.points):
            assert [f"{points:,}" for points in whole] == [row.points], row


def test_a_sum_is_worked_out_for_the_dice_beside_it():
    assert re.findall(r"these score ([\d,]+)", lid(named_rules())) == ["400", "4,000", "500"]


def test_the_command_saves_it_and_a_name_stays_text(tenk, tmp_path):
    (tmp_path / "ours.toml").write_text(BUSIEST)
    assert tenk("rules", tmp_path / "ours.toml", "--lid", tmp_path / "lid.html")[0] == 0
    assert "<h1>&lt;b&gt;WWW" in (tmp_path / "lid.html").read_text("utf-8")


@needs_browser
def test_every_rule_set_fits_within_the_cut_line_on_one_sheet():
    with chromium() as browser:
        page = Hand(browser, 800, 600).page
        for rules, font in zip([*sets_between(12), *SETS, *SETS[-1:]], cycle(FONTS)):
            page.set_content(lid(rules).replace("Helvetica, Arial", font))
            box = page.locator(".lid").bounding_box()
            assert [round(box[side] / PIXELS_IN_A_MM) for side in ("width", "height")] == [190, 140]
            assert not page.evaluate(OVERFLOWS), rules
        for paper in ("A4", "Letter"):
            assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
