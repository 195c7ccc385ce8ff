import pytest

from tests.firmware.stored_games import Tenk


@pytest.fixture
def tenk(tmp_path, capsys):
    return Tenk(tmp_path, capsys)


def choices(tenk, line):
    (position,) = tenk.json("advise", *line.split())
    return position["choices"]


def test_it_ranks_every_choice(tenk):
    ranked = choices(tenk, "1 5 3 --turn 400 --scores 4500,6200")
    assert (ranked[0]["keep"], ranked[0]["throw"], ranked[0]["points"]) == ([1, 5], 0, 550)
    wins = [choice["wins"] for choice in ranked]
    assert (len(wins), wins) == (6, sorted(wins, reverse=True))


def test_with_no_dice_it_gives_the_chance_at_the_start_of_a_turn(tenk):
    (choice,) = choices(tenk, "--rules simple --scores 0,200")
    assert (choice["throw"], round(choice["wins"], 6)) == (6, 0.504002)


@pytest.mark.parametrize(
    ("scores", "certain"),
    [("9900,10000", True), ("9900,10000,0", True), ("9900,9900,10000", False)],
)
def test_the_final_round_is_told_from_the_scores(tenk, scores, certain):
    best = choices(tenk, f"111234 --scores {scores}")[0]
    assert (best["throw"], best["wins"] == 1) == (0, certain)


def test_busts_in_a_row_count(tenk):
    line = "12346 --turn 600 --scores 2000,2000 --rules zilch"
    assert [choices(tenk, f"{line} --busts {n}")[0]["throw"] for n in (0, 2)] == [4, 0]


def test_piggyback(tenk):
    (tenk.folder / "ours.toml").write_text("piggyback = true")
    line = f"--piggyback 3 --turn 1000 --scores 0,1000 --rules {tenk.folder}/ours.toml"
    assert [choice["throw"] for choice in choices(tenk, line)] == [3, 6]


def test_five_dice(tenk):
    for line in ("--lost-die", "--rules five-thousand"):
        (choice,) = choices(tenk, line)
        assert (choice["throw"], choice["exact"]) == (5, True)


def test_the_place_in_the_last_round_counts(tenk):
    (tenk.folder / "ours.toml").write_text("rounds = 10")
    line = f"111234 --scores 1000,1500 --round 10 --rules {tenk.folder}/ours.toml"
    assert choices(tenk, line)[0]["wins"] < choices(tenk, f"{line} --after 0")[0]["wins"] == 1
    assert "round 10" in tenk.refusal("advise", *line.split(), "--round", 11)


def test_a_bust(tenk):
    assert tenk.text("advise", "643322") == "2 2 3 3 4 6: bust\n"
    assert tenk.json("advise", "643322")[0]["bust"]


def test_the_text_says_when_it_estimates(tenk):
    assert "estimates" not in tenk.text("advise", "152336")
    assert "estimates" in tenk.text("advise", "152336", "--scores", "0,0,0")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("7", "no face '7'"),
        ("1111111", "not 7"),
        (",", "not 0"),
        ("15", "--turn"),
        ("--turn 100", "--turn"),
        ("15 --turn 120", "steps of 50"),
        ("--scores 1000", "2 to 12 players"),
        ("--scores 4,500,6,000", "--scores"),
        ("--scores a,b", "--scores"),
        ("--scores 300,0", "at least 1000"),
        ("--scores 10000,0", "no turn left"),
        ("--scores 0,10000 --rules simple", "no turn left"),
        ("123456 --lost-die", "5 dice, not 6"),
        ("--after 2", "--after"),
        ("--piggyback 2 --turn 500", "no piggyback"),
        ("123456 --piggyback 2", "no dice"),
    ],
)
def test_a_bad_position_is_one_line(tenk, line, cause):
    assert cause in tenk.refusal("advise", *line.split())
