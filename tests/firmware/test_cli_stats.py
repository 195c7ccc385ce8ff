import csv
from collections import Counter
from dataclasses import replace

import pytest

from firmware.stats import Fairness
from firmware.stats.tables import as_csv
from firmware.table.record import Place, Source, Step
from rules import FACES, Bank, EndTurn, Player, SetScore, Strength, named_rules
from rules.strategy import odds_of
from tests.firmware.stored_games import Tenk, record_of, store, whole_game
from tests.rules.positions import BUST, throw


@pytest.fixture
def tenk(tmp_path, capsys):
    return Tenk(tmp_path, capsys)


def players(tenk):
    return {row["player"]: row for row in tenk.json("stats", "players")}


def test_a_players_figures_run_across_games(tenk):
    won = record_of(["Ann", "Bob"], SetScore(0, 9000), throw("111235"), Bank(), BUST)
    store(tenk.folder, won, record_of(["ANN", "Cy"], BUST, BUST, BUST))
    ann = players(tenk)["Ann"]
    assert (ann["games"], ann["wins"], ann["turns"], ann["best_turn"]) == (1, 1, 3, 1050)
    assert (ann["points_per_turn"], ann["bust_rate"]) == (350, 0.6667)
    assert (players(tenk)["Bob"]["games"], players(tenk)["Bob"]["wins"]) == (1, 0)


def test_the_computer_is_not_its_namesake(tenk):
    store(tenk.folder, *(record_of([Player("Hal", s), "B"], BUST) for s in (None, Strength.EASY)))
    assert [row["computer"] for row in tenk.json("stats", "players")] == [None, "easy"]


def test_a_timid_bank_is_choice_and_a_bust_is_luck(tenk):
    on_board = SetScore(0, 1000), SetScore(1, 1000)
    store(tenk.folder, record_of("AB", *on_board, throw("123346"), Bank(), BUST))
    timid, unlucky = players(tenk)["A"], players(tenk)["B"]
    could_have = odds_of(named_rules()).points(5, 100)
    assert timid["choice"] == pytest.approx(100 - could_have, abs=1e-3)
    assert timid["luck"] == pytest.approx(could_have - 552.0364, abs=1e-3)
    assert (unlucky["luck"], unlucky["choice"]) == (-552.0364, 0)


@pytest.mark.parametrize("rules", ["ten-thousand", "zilch", "piggyback=true"])
def test_best_play_gives_nothing_away(tenk, rules):
    store(tenk.folder, whole_game("ABC", 1, rules))
    for row in players(tenk).values():
        assert row["choice"] == 0
        assert 0 < row["judged_turns"] < row["turns"]


def test_the_endgame_and_turns_ended_by_hand_are_not_judged(tenk):
    store(tenk.folder, record_of("AB", throw("123346"), EndTurn(), SetScore(0, 9000), BUST))
    assert [(row["turns"], row["luck"]) for row in players(tenk).values()] == [(1, None)] * 2


def test_the_reader_and_the_dice_count_only_real_throws_that_stand(tenk):
    corrected = Step((BUST,), Source.CAMERA, (Place(2, 0, 0, 40, misread_as=1),), replaces=1)
    by_hand, computer = Step((BUST,)), Step((BUST,), Source.COMPUTER)
    record = record_of("AB", BUST, throw("123346"), corrected, by_hand, computer, throw("111111"))
    store(tenk.folder, replace(record, position=record.position - 1, doubts=6))
    (reader,), (dice,) = tenk.json("stats", "reader"), tenk.json("stats", "dice")
    assert (reader["read"], reader["corrected"], reader["by_hand"]) == (2, 1, 1)
    assert (reader["doubt_rate"], reader["correction_rate"]) == (0.75, 0.5)
    assert [dice[f"face_{face}"] for face in FACES] == [0, 6, 6, 3, 0, 3]
    assert (dice["verdict"], dice["p_value"]) == ("too_few", None)
    assert "Too few throws" in tenk.text("stats")


@pytest.mark.parametrize(
    ("faces", "verdict", "words"),
    [(FACES, "fair", "look fair"), ((*FACES, 6), "uneven", "too uneven")],
)
def test_loaded_dice_are_found(tenk, faces, verdict, words):
    store(tenk.folder, whole_game("ABC", 1, faces=faces))
    assert tenk.json("stats", "dice")[0]["verdict"] == verdict
    assert words in tenk.text("stats")


@pytest.mark.parametrize(("chi_square", "p_value"), [(4.351, 0.5), (11.070, 0.05), (15.086, 0.01)])
def test_p_values_are_those_of_the_chi_square_tables(chi_square, p_value):
    each = 10**10
    off = round((chi_square * each / 2) ** 0.5)
    fairness = Fairness(Counter(dict.fromkeys(FACES, each) | {1: each + off, 2: each - off}))
    assert fairness.p_value == pytest.approx(p_value, rel=1e-3)


def test_csv_has_every_part(tenk):
    store(tenk.folder, record_of(["@Ann", "Bob"], BUST))
    rows = list(csv.DictReader(tenk.text("stats", "--csv").splitlines()))
    assert [row["part"] for row in rows] == ["players", "reader", "dice"]
    assert rows[0]["player"] == "'@Ann"
    assert float(rows[0]["luck"]) < 0


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ["=A1", "+1", "-1", "@x", "\t=1", "007", "\uff1d1", '"x']),
        ("a;=1", "a;'=1"),
        ('Zoë, "Z"', 'Zoë, "Z"'),
    ],
)
def test_a_name_in_csv(name, cell):
    assert list(csv.reader(as_csv([{"player": name}]).splitlines())) == [["player"], [cell]]


def test_with_no_games(tenk):
    assert "No games" in tenk.text("stats")
    assert [row["part"] for row in tenk.json("stats")] == ["reader", "dice"]
