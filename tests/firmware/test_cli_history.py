import csv
from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from firmware.stats import race_chart
from firmware.table.record import Source, Step
from rules import AddPlayer, Bank, EndTurn, Keep, RemovePlayer, SetScore
from tests.firmware.stored_games import Tenk, record_of, store, whole_game
from tests.rules.positions import BUST, throw

SVG = "{http://www.w3.org/2000/svg}"
SHORT_GAME = (
    *(throw("152336"), Keep((5,)), throw("11124"), Bank()),
    *(throw("123346"), throw("23346")),
    SetScore(0, 9000),
    *(throw("111234"), Bank()),
    EndTurn(),
)


@pytest.fixture
def tenk(tmp_path, capsys):
    store(tmp_path, record_of(["Ann", "Bob"], *SHORT_GAME), record_of(["=1+1", "007"], BUST))
    return Tenk(tmp_path, capsys)


def test_the_list(tenk):
    first, second = tenk.json("history")
    assert (first["game"], first["scores"], first["winners"]) == (1, [10_000, 0], ["Ann"])
    assert (second["game"], second["phase"], second["turns"]) == (2, "play", 1)
    assert "Ann won with 10,000; Bob 0\n" in tenk.text("history")
    assert "(not finished)" in tenk.text("history")


def test_points_that_were_taken_over_are_shown(tmp_path, capsys):
    moves = (throw("111234"), Bank(), throw("123"), throw("15"), throw("123346"), Bank())
    store(tmp_path, record_of(["Ann", "Bob"], *moves, rules="piggyback=true"))
    tenk = Tenk(tmp_path, capsys)
    assert [turn["taken_over"] for turn in tenk.json("history", 1)] == [0, 1000]
    assert "took over 1,000, banked 1,350" in tenk.text("history", 1)


def test_one_game_turn_by_turn(tenk):
    turns = tenk.json("history", 1)
    assert [(t["round"], t["player"], t["outcome"], t["points"], t["score"]) for t in turns] == [
        (1, "Ann", "bank", 1050, 1050),
        (1, "Bob", "bust", 100, 0),
        (2, "Ann", "bank", 1000, 10_000),
        (2, "Bob", "pass", 0, 0),
    ]
    assert [throw["kept"] for turn in turns[:2] for throw in turn["throws"]] == [
        [5],
        [1, 1, 1],
        [1],
        [],
    ]
    text = tenk.text("history", 1)
    assert "1 2 3 3 5 6 [5] / 1 1 1 2 4 [1 1 1]" in text
    assert "(Ann's score was set to 9,000)" in text


def test_undone_and_corrected_throws_are_left_out(tenk):
    fixed = Step((throw("111235"),), Source.CAMERA, replaces=1)
    record = record_of("AB", throw("111234"), fixed, Bank(), SetScore(1, 2000), BUST)
    store(tenk.folder, replace(record, position=record.position - 1))
    (turn,) = tenk.json("history", "last")
    assert turn["throws"] == [{"dice": [1, 1, 1, 2, 3, 5], "kept": [1, 1, 1, 5]}]
    assert "(B's score was set to 2,000)" in tenk.text("history", "last")


def test_a_turn_whose_player_left_is_nobodys(tenk):
    store(tenk.folder, record_of("ABC", throw("111234"), RemovePlayer(0), BUST))
    (turn,) = tenk.json("history", "last")
    assert (turn["player"], len(turn["throws"]), turn["corrections"]) == ("B", 1, ["A left"])


def test_in_csv_a_name_stays_text(tenk):
    games = list(csv.DictReader(tenk.text("history", "--csv").splitlines()))
    assert [game["players"] for game in games] == ["Ann, Bob", "'=1+1, 007"]
    (turn,) = csv.DictReader(tenk.text("history", 2, "--csv").splitlines())
    assert (turn["player"], turn["throws"]) == ("'=1+1", "2 2 3 3 4 6")


def test_the_chart_is_saved(tenk):
    tenk.text("history", 1, "--chart", tenk.folder / "race.svg")
    chart = ElementTree.parse(tenk.folder / "race.svg")
    assert chart.findtext(f"{SVG}title") == "Ann wins with 10,000"


def test_refusals(tenk):
    assert "1 to 2" in tenk.refusal("history", 3)
    assert "--csv" in tenk.refusal("history", "--json", "--csv")
    assert ".svg" in tenk.refusal("history", "--chart", tenk.folder / "games.db")
    assert "No such" in tenk.refusal("history", "--chart", tenk.folder / "none" / "race.svg")


def test_with_no_games(tmp_path, capsys):
    tenk = Tenk(tmp_path, capsys)
    assert "No games" in tenk.text("history")
    assert tenk.json("history") == []
    assert "no games" in tenk.refusal("history", "last")


def texts(record):
    return list(ElementTree.fromstring(race_chart(record)).iter(f"{SVG}text"))


def test_in_the_chart_a_name_stays_text():
    shown = [text.text for text in texts(record_of(["<script>", 'a&b"\ufffe\x01']))]
    assert {"<script>", 'a&b"'} <= set(shown)


@pytest.mark.parametrize("finished", [False, True])
def test_twelve_names_stand_apart_and_inside_the_chart(finished):
    names = [f"P{seat}" for seat in range(12)]
    record = whole_game(names, 2, "zilch") if finished else record_of(names)
    heights = sorted(float(text.get("y")) for text in texts(record) if text.text in names)
    assert len(heights) == 12
    assert min(low - high for high, low in pairwise(heights)) > 20
    assert 70 < heights[0] < heights[-1] < 490


def test_the_chart_follows_players_who_come_and_go():
    moves = (BUST, BUST, AddPlayer(2, "Cy"), RemovePlayer(0), throw("111234"), Bank())
    shown = {text.text for text in texts(record_of(["Ann", "Bob"], *moves))}
    assert {"Ann", "Bob", "Cy", "1,000"} - shown == {"Ann"}
