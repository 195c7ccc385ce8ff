import re
from dataclasses import fields
from pathlib import Path

import pytest

from firmware.config.settings import Settings, load_display_settings, load_settings
from firmware.errors import InputError
from rules import Player, Strength

CLEAN = """
[game]
players = ["Zoë", "Hal=best"]
rules = "ours.toml"
hands_free = true
[display]
driver = "sh1106"
address = 0x3D
[paths]
state = "games"
"""
TYPED = """
[ Game ]
  Players = " Zoe\u0308 , Hal = BEST"
RULES = \u201cours.toml\u201d
Hands-Free = True
[DISPLAY]
driver = " SH1106"
address = "0x3d"
[paths]
state = \u2018games\u2019   # beside this file
"""


@pytest.fixture
def write(tmp_path):
    (tmp_path / "ours.toml").write_text("target = 5000")

    def write(text, encoding="utf-8"):
        (tmp_path / "settings.toml").write_bytes(text.encode(encoding))
        return tmp_path / "settings.toml"

    return write


def test_everything_is_optional(write):
    assert load_settings(write("")) == load_settings() == Settings()


def test_paths_are_relative_to_the_file(write, tmp_path):
    settings = load_settings(write(CLEAN))
    assert settings.game.players == (Player("Zoë"), Player("Hal", Strength.BEST))
    assert (settings.game.rules.target, settings.display.address) == (5000, 0x3D)
    assert settings.calibration_file == tmp_path / "games/calibration.toml"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_as_people_save_them_are_like_clean_ones(write, encoding):
    assert load_settings(write(TYPED.replace("\n", "\r\n"), encoding)) == load_settings(
        write(CLEAN)
    )


@pytest.mark.parametrize("more", ["", "coach = True"])
@pytest.mark.parametrize("quote", ['"', "'"])
def test_curly_quotes_inside_a_string_are_read_as_written(write, tmp_path, quote, more):
    (tmp_path / "ours.toml").write_text(f"name = {quote}Omas „Zehntausend“{quote}", "utf-8")
    players = f'players = [{quote}Ann “Lucky” Lee{quote}, "Bob"]'
    game = load_settings(write(f'[game]\n{players}\nrules = "ours.toml"\n{more}')).game
    assert game.players == (Player("Ann “Lucky” Lee"), Player("Bob"))
    assert (game.rules.name, game.coach) == ("Omas „Zehntausend“", bool(more))


def test_the_switches_for_counters_and_banking_are_off_until_set(write):
    assert (Settings().game.hands_free, Settings().game.auto_bank) == (True, True)
    game = load_settings(write('[game]\ncounters_stay = true\nAuto-Bank = "no"')).game
    assert (game.hands_free, game.auto_bank) == (True, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[buttons]\nrol = 5", "'buttons.rol'; is it roll?"),
        ("roll = 5", "belongs under [buttons]"),
        ("[buttons]\nroll = 40", "buttons.roll must be a whole number from 2 to 27"),
        ("[buttons]\nroll = true", "buttons.roll"),
        ("[buttons]\nroll = 27", "buttons.bank: GPIO27 is already used by buttons.roll"),
        ("[buttons]\nroll = 3", "the I2C bus"),
        ("[buttons]\nroll = 5\nROLL = 6", "given twice"),
        ('[display]\ndriver = "lcd"', "display.driver must be ssd1306 or"),
        ("[game]\nplayers = [1, 2]", "game.players"),
        ('[game]\nrules = "poker"', "game.rules: no rule set"),
        ("[game]\ncoach = 1", "game.coach must be true or false, not 1"),
        ("[camera]\ndevice = -1", "camera.device must be a whole number from 0, or a path"),
        ('[game]\nplayers = ["Ann “Lucky” Lee"]\ncoach = maybe', "coach = maybe"),
        ("[game]\nplayers = [“Ann”]\ncoach = maybe", "coach = maybe"),
        pytest.param(f'[game]\nrules = "{"x" * 300}"', "game.rules: no rule set", id="long"),
        ("game = 3", "must be a section"),
        ("[game\n", "line 1"),
        ("[buttons]\nroll = 1,7\n", "roll = 1,7"),
        pytest.param("a = " + "[" * 3000, "not valid TOML", id="deep"),
        ("\0\0\0", "not a text file"),
        ("\0" * 9, "not a text file"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(write, text, cause):
    with pytest.raises(InputError, match=f"settings.toml.*{re.escape(cause)}"):
        load_settings(write(text))


@pytest.mark.parametrize(
    "players",
    [
        '["Ann\u201d, "O\u2019Bob\u201d]',
        "[\u201eAnn\u201c, \u201cO\u2019Bob\u201d]  # it\u2019s \u201cus",
    ],
)
def test_quotes_that_do_not_match_are_put_right(write, players):
    game = load_settings(write(f"[game]\nplayers = {players}\ncoach = TRUE", "utf-16")).game
    assert (game.players, game.coach) == ((Player("Ann"), Player("O\u2019Bob")), True)


def test_utf_16_may_be_big_endian(write):
    assert load_settings(write("\ufeff" + CLEAN, "utf-16-be")) == load_settings(write(CLEAN))


@pytest.mark.parametrize("key", ["KEY = 1", "[KEY]", "x = {KEY = 1}"])
@pytest.mark.parametrize("part", ["a.", '"a" . '])
def test_a_key_of_very_many_parts_is_refused_before_it_is_parsed(write, tenk, key, part):
    file = write(key.replace("KEY", part * 20_000 + "a"))
    for option in ("--rules", "--settings"):
        status, _, (said,) = tenk("history", option, file)
        assert (status, "line 1: a key has too many dots" in said) == (1, True)


@pytest.mark.parametrize("text", ["", "\ufeff\r\n", "# our rules"])
def test_an_empty_rule_file_is_not_taken_for_the_default_game(write, tmp_path, text):
    (tmp_path / "ours.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=r"ours\.toml: it sets no rule"):
        load_settings(write(CLEAN))


def test_another_encoding_is_named_and_not_guessed(write):
    with pytest.raises(InputError, match="line 3: not UTF-8"):
        load_settings(write(CLEAN, "cp1252"))


def test_the_display_settings_survive_a_mistake_elsewhere(write):
    assert load_display_settings(write(CLEAN + "[buttons]\nrol = 1")).driver == "sh1106"
    assert load_display_settings(write("[display")) == Settings().display


def test_the_docs_list_every_key_with_its_default(write):
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.S)[1]
    assert load_settings(write(example)) == Settings()
    keys = {key.name for section in vars(Settings()).values() for key in fields(section)}
    assert set(re.findall(r"^(?:# )?(\w+) = ", example, re.M)) == keys
