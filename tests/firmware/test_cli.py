"""tenk score, read, rules and play --script, as a user meets them."""

import errno
import json
import subprocess
import sys
from pathlib import Path

import cv2
import pytest
from PIL import Image

from hardware.virtual import VirtualTray

GAMES = sorted((Path(__file__).parent.parent / "games").glob("*.txt"))
OPENING = "bank\nchoose P1\nthrow 1 1 1 2 3 4\nroll\n"


def one_line(result, *words):
    status, out, err = result
    assert status != 0
    assert out == []
    assert len(err) == 1
    assert all(word in err[0] for word in words), err[0]


@pytest.fixture
def play(tenk, tmp_path):
    def run(script, *options):
        file = tmp_path / "game.txt"
        file.write_bytes(script.encode() if isinstance(script, str) else script)
        status, out, err = tenk("play", "--script", file, "--json", *options)
        return status, [json.loads(line) for line in out], err

    return run


@pytest.fixture
def photo(tmp_path):
    tray = VirtualTray(3)
    tray.throw([1, 1, 1, 5, 2, 3])
    cv2.imwrite(str(tmp_path / "tray no#1.jpg"), tray.picture())
    return tmp_path / "tray no#1.jpg"


def test_every_command_has_help(tenk):
    listed = tenk("--help")[1]
    commands = [line.split()[0] for line in listed[listed.index("Commands:") + 1 :]]
    assert {"score", "read", "play", "run", "calibrate", "doctor"} <= set(commands)
    assert all(tenk(command, "--help")[1][0].startswith("Usage: tenk") for command in commands)


@pytest.mark.parametrize("dice", ["5 2 1", "125", "1,2,5", "⚀⚄⚁", "1, 2, 5"])
def test_score_takes_every_spelling(tenk, dice):
    assert tenk("score", *dice.split(), "--json")[1] == [
        '{"dice": [1, 2, 5], "points": 150, "counters": [{"dice": [1, 5], "points": 150},'
        ' {"dice": [1], "points": 100}, {"dice": [5], "points": 50}]}'
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score 1 7", "'7'"),
        ("score 1111111", "not 7"),
        ("score -1", "'-'"),
        ("score", "DICE"),
        ("score 1 --jsno", "--jsno"),
        ("score 1 --rules farkel", "farkle"),
        ("score 123456 --rules five-thousand", "5 dice, not 6"),
        ("rules gone.toml", "gone.toml"),
        ("scroe 1", "scroe"),
        ("play --players 13", "not 13"),
        ("play --players Ann", "not 1"),
        ("play --players=--3", "not 1"),
        ("play --players Ann,Hal=bset", "best"),
        ("play --players Ann,Hal=hard", "easy, good, best"),
        ("rules ~nobody-at-all/house.toml", "No such file"),
        ("play --players Ann,ann", "two players"),
        (f"play --players Ann,{'x' * 41}", "40 characters"),
        ("play --script gone.txt", "gone.txt"),
    ],
)
def test_a_mistake_is_one_line(tenk, arguments, cause):
    one_line(tenk(*arguments.split()), cause)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_batch_goes_on_past_a_bad_line(encoding):
    command = [sys.executable, "-m", "firmware", "score", "-", "--json", "--rules", "farkle"]
    done = subprocess.run(
        command, input="111\r\n\r\n17\r\n23\r\n".encode(encoding), capture_output=True
    )
    assert [json.loads(line)["points"] for line in done.stdout.splitlines()] == [300, 0]
    assert done.stderr.decode().splitlines() == [
        "tenk: line 3: a die has no face '7'; faces are 1 to 6"
    ]
    assert done.returncode == 1


def test_rules_lists_the_sets_and_prints_a_card(tenk):
    assert [line.split()[0] for line in tenk("rules")[1]][:2] == ["ten-thousand", "farkle"]
    card = " ".join(" ".join(tenk("rules", "zilch")[1]).split())
    assert "four of a kind 2 x three of a kind" in card
    assert "Bust number 3 in a row costs 500." in card


def test_a_card_has_the_familys_own_rules_and_only_what_the_dice_can_show(tenk, tmp_path):
    (tmp_path / "ours.toml").write_text('dice = 5\nrounds = 10\nbust_penalty = "all"')
    card = " ".join(tenk("rules", tmp_path / "ours.toml")[1])
    assert all(part in card for part in ("5 dice", "after round 10", "the whole score"))
    assert not any(part in card for part in ("three pairs", "1 to 6", "banks to"))


def test_read_reports_each_die_and_goes_on_past_bad_files(tenk, photo, tmp_path):
    bad = {"empty.jpg": b"", "short.jpg": photo.read_bytes()[:9000], "text.jpg": b"1 2 3"}
    for name, data in bad.items():
        (tmp_path / name).write_bytes(data)
    pictures = [*(tmp_path / name for name in bad), photo]
    status, out, err = tenk("read", *pictures, "--json", "--annotate", tmp_path / "seen")
    (reading,) = map(json.loads, out)
    assert status == 1
    assert [name in line for name, line in zip(bad, err, strict=True)] == [True] * 3
    assert (reading["faces"], reading["sure"], reading["doubt"]) == ([1, 1, 1, 2, 3, 5], True, None)
    assert set(reading["dice"][0]) == {"face", "x", "y", "size", "confidence"}
    assert (tmp_path / "seen/tray no#1.png").exists()


def test_a_calibration_ignores_dice_beside_the_tray_unless_the_camera_has_moved(tenk, tmp_path):
    tray = VirtualTray(1)
    cv2.imwrite(str(tmp_path / "empty.png"), tray.picture())
    tenk("calibrate", "--output", tmp_path / "tray.toml", tmp_path / "empty.png")
    tray.throw([2, 5], places=[(85, 0), (-134, 0)])

    def read():
        cv2.imwrite(str(tmp_path / "a.png"), tray.picture())
        _, out, err = tenk(
            "read", tmp_path / "a.png", "--calibration", tmp_path / "tray.toml", "--json"
        )
        return json.loads(out[0])["faces"], len(err)

    assert read() == ([2], 0)
    tray.shift = (35, 0)
    assert read() == ([2, 5], 1)


def test_annotating_never_overwrites_a_picture_that_was_given(tenk, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), VirtualTray(1).picture())
    before = (tmp_path / "a.png").read_bytes()
    assert tenk("read", tmp_path / "a.png", "--annotate", tmp_path)[0] == 0
    assert (tmp_path / "a.png").read_bytes() == before
    assert (tmp_path / "a-2.png").exists()


def test_dice_in_a_reduced_picture_are_placed_in_the_files_pixels(tenk, tmp_path):
    tray = VirtualTray(1)
    tray.throw([3], places=[(0, 0)])
    cv2.imwrite(str(tmp_path / "large.jpg"), cv2.resize(tray.picture(), (5120, 3840)))
    [die] = json.loads(tenk("read", tmp_path / "large.jpg", "--json")[1][0])["dice"]
    assert (die["x"], die["y"]) == pytest.approx((2560, 1920), abs=25)


def test_a_full_disk_names_the_file_and_leaves_no_part_of_it(tenk, tmp_path, monkeypatch):
    def full(_handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    cv2.imwrite(str(tmp_path / "a.png"), VirtualTray(1).picture())
    (tmp_path / "script.txt").write_text(OPENING)
    play = ["play", "--script", tmp_path / "script.txt", "--players", 2, "--state", tmp_path]
    tenk(*play)
    out = tmp_path / "out"
    monkeypatch.setattr("firmware.config.atomic.os.fsync", full)
    for name, *arguments in [
        ("a.png", "read", tmp_path / "a.png", "--annotate", out),
        ("race.svg", "history", "--state", tmp_path, "--chart", out / "race.svg"),
        ("0001-bank.png", *play, "--screens", out),
    ]:
        status, _, err = tenk(*arguments)
        assert (status, err) == (1, [f"tenk: {out / name}: not saved: No space left on device"])
    assert not list(out.iterdir())


def test_closed_input_gets_one_line():
    command = ["sh", "-c", '"$0" -m firmware score - <&-', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "tenk: - reads standard input, which is closed\n")


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
def test_a_whole_game(tenk, game):
    """Its first line holds its options, and a comment of `key value` pairs is what is expected."""
    lines = game.read_text(encoding="utf-8").splitlines()
    status, out, err = tenk("play", "--script", game, "--json", *lines[0].split()[1:])
    printing = [
        line
        for line in lines
        if line.startswith(("roll", "bank", "both", "hold", "choose", "wait", "restart"))
    ]
    assert (status, err) == (0, [])
    for line, state in zip(printing, map(json.loads, out), strict=True):
        words = line.partition("#")[2].split()
        expected = dict(zip(words[::2], words[1::2], strict=True))
        assert {
            k: json.dumps(state[k]).replace(" ", "").strip('"') for k in expected
        } == expected, line
    assert state["phase"] == "over"


def test_a_photo_is_seen_until_the_next_throw(play, photo):
    script = f"bank\nchoose p1\nphoto {photo.name}  # real dice\nroll\nroll\nthrow 5 6\nroll"
    states = play(script, "--players", 2)[1]
    assert [(s["turn"], s["event"]) for s in states[2:]] == [
        (1050, "throw"),
        (1050, "repeat"),
        (1100, "throw"),
    ]


def test_the_game_in_the_state_folder_goes_on_under_its_own_rules(play, tmp_path):
    state = ("--state", tmp_path / "new/state")
    play(OPENING, "--players", 2, "--rules", "farkle", *state)
    (resumed,) = play("throw 1 1 1\nroll", "--rules", "zilch", *state)[1]
    assert (resumed["turn"], resumed["rules"]) == (600, "farkle")
    assert play("wait 0")[1][0]["phase"] == "setup"


def test_screens_are_saved_and_the_same_seed_gives_the_same_pictures(play, tmp_path):
    play(OPENING, "--players", 2, "--screens", tmp_path / "screens")
    saved = sorted((tmp_path / "screens").iterdir())
    assert [file.name for file in saved] == ["0001-bank.png", "0002-choose.png", "0003-roll.png"]
    assert Image.open(saved[-1]).size == (128, 64)

    def picture(seed):
        tray = VirtualTray(seed)
        tray.throw([1, 2, 3])
        return tray.picture().tobytes()

    assert picture(4) == picture(4) != picture(5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_script_as_people_save_it_plays_like_a_clean_one(play, encoding):
    typed = " BANK \r\n\r\nChoose\tp1\r\nThrow 1,1,1, 2 3 4 # a thousand\r\n\tROLL"
    assert play(typed.encode(encoding), "--players", 2) == play(OPENING, "--players", 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rol", "is it roll?"),
        ("throw 1 7", "'7'"),
        ("throw", "needs faces"),
        ("take 6", "no 6"),
        ("add 1111111", "at most 12"),
        ("hold on", "roll or bank"),
        ("wait -1", "seconds"),
        ("wait nan", "seconds"),
        ("roll twice", "nothing may follow"),
        ("photo gone.jpg", "gone.jpg"),
        ("video game.txt", "not a video"),
    ],
)
def test_a_bad_script_line_is_named_and_changes_nothing(play, tmp_path, line, cause):
    one_line(play(OPENING + line, "--players", 2, "--state", tmp_path / "state"), "line 5", cause)
    assert not (tmp_path / "state").exists()


def test_an_answer_that_is_not_offered_is_named(play):
    status, _, err = play("bank\nchoose Cy", "--players", 2)
    assert status == 1
    assert err[0].endswith("line 2: cannot choose 'Cy': the answers are cancel, P1, P2")


def test_a_huge_script_is_refused(play):
    one_line(play("roll\n" * 300_000), "1 MB")


@pytest.mark.parametrize("line", ["five = 51", "run = 100000"])
def test_points_that_are_too_fine_to_solve_are_named(tenk, tmp_path, line):
    (tmp_path / "ours.toml").write_text(line)
    status, _, [complaint] = tenk("solve", "--rules", tmp_path / "ours.toml")
    assert status == 1
    assert line in complaint
