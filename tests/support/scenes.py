"""Every screen, by the script that leads to it."""

import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import date

import numpy as np

from firmware.calibration.drawing import sketch
from firmware.calibration.survey import Sample
from firmware.config.names import named_players
from firmware.panel import calibrating, emblems, phones, questions, screens
from firmware.panel.dates import date_option
from firmware.panel.view import View
from firmware.table.commands import BankTurn, Play
from firmware.table.network import Network, Phones
from firmware.table.questions import emblem
from firmware.table.snapshot import Prompt, Snapshot, TaughtEmblem
from rules import SetScore, named_rules, parse_rules
from tests.support.emblems import CROWN
from tests.support.observed import Observed
from tests.support.rig import Rig
from vision import Doubt, Reading
from vision.calibration import Outline

CROWD = "Zoë,Ångström,Maximiliana von Hohenzollern,Дмитрий,Ελένη,José,Nguyễn,李明,Al,Bo,Cy,Di"
START = "bank; choose Ann"
OPENED = f"{START}; throw 1 1 1 5 2 3; roll; bank; throw 1 2 2 4 6 6; roll; throw 2 3 4 4 6; roll"
MID_TURN = f"{OPENED}; throw 1 5 2 3 4 4; roll; throw 2 2 2 6; roll"
FINAL = f"{START}; throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; bank"
BIG = "".join(f"throw {d}; roll; take {d}; wait 2; " for d in ("1 1 1 1 1 1", "1 2 3 4 5 6"))
RICH = f"bank; choose Zoë; {BIG * 10} throw 2 2 2 5 5 6; roll"
MENU = f"{MID_TURN}; hold roll"
SIX = f"{START}; throw 1 1 1 5 5 5; roll"
LOSE = "choose lost_die; choose yes"
EXACT = parse_rules('overshoot = "bust"\ntarget = 1200')
SIMPLE = named_rules("simple")
PIGGYBACK = parse_rules("piggyback = true")
BUST = "throw 2 2 3 3 4 6; roll"
SHEET = "both; choose sheet"
UNDER_OPENING = f"{MID_TURN}; bank; {SHEET}; choose 3; choose correct; choose -100; choose done"
LONG_TURN = f"bank; choose Zoë; {BIG * 4} throw 2 2 2 5 5 6; roll; bank"
CROWD_ROUND = f"{LONG_TURN}; {BUST}; throw 1 1 1 5 2 3; roll; bank; throw 2 3 4 4 6 6; roll"
LONG = "Maximiliana von Hohenzollern"
FAMILY = {"players": None, "known": named_players(CROWD.split(","))}
PICK = "choose pick; choose Zoë; choose Ångström"
SPELL = "choose pick; choose new; choose klmno; choose m; choose abcde; choose a"
CALIBRATE = "both; bank"
QUICK_CROWD = {"players": CROWD, "pictures": "quick"}
LARGE = {"large_type": True}

SCENES = {
    "not-calibrated": ("wait 0", {"players": None}),
    "setup": ("wait 5", {"players": None}),
    "order": ("throw 4; roll; throw 6; roll", {"players": "Ann,Bob,Cy,Di"}),
    "order-tie": ("throw 6; roll; throw 2; roll; throw 6; roll", {"players": "Ann,Bob,Cy"}),
    "starts": ("throw 4; roll; throw 6; roll", {}),
    "first-throw": (f"{START}; throw 1 5 2 3 4 4; roll", {}),
    "mid-turn": (MID_TURN, {}),
    "coach": (MID_TURN, {"coach": True}),
    "hot-dice": (f"{MID_TURN}; throw 5; roll", {}),
    "hot-dice-coach": (f"{MID_TURN}; throw 5; roll", {"coach": True}),
    "bank": (f"{MID_TURN}; bank", {"players": "Ann,Bob"}),
    "bust": (f"{START}; throw 1 5 2 3 4 4; roll; throw 2 3 4 6; roll", {"players": "Ann,Bob,Cy"}),
    "between-turns": (f"{MID_TURN}; bank; wait 5", {}),
    "final-round": (FINAL, {"players": "Ann,Bob,Cy,Di"}),
    "last-turn": (f"{FINAL}; throw 1 1 1 2 3 4; roll", {}),
    "win": (f"{FINAL}; throw 2 2 3 3 4 6; roll", {}),
    "not-thrown": (f"{MID_TURN}; bank; roll", {}),
    "wrong-count": (f"{START}; throw 1 5 2 3 4 4; roll; throw 6 6; roll", {}),
    "unclear": (f"{MID_TURN}; take 2 2 2 6; hand on; wait 1; roll", {}),
    "not-on-board": (f"{START}; throw 1 5 2 3 4 4; roll; bank", {}),
    "undo": (f"{MID_TURN}; hold bank", {}),
    "unsure": (f"{MID_TURN}; throw 1 2 3 3 4 6; roll", {"auto_bank": False}),
    "handed-on": (f"{MID_TURN}; throw 1 2 3 3 4 6; wait 5; roll", {"auto_bank": False}),
    "whose-throw": (f"{SIX}; throw 2 2 3 4 6 6; wait 0.7; bank; wait 4; roll", {"rules": SIMPLE}),
    "auto-bank": (f"{MID_TURN}; throw 1 2 3 3 4 6; roll", {}),
    "auto-bank-final": (
        f"{START}; throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; throw 1 2 3 3 4 6; roll",
        {},
    ),
    "needs-bank": (SIX, {"rules": SIMPLE}),
    "box": (f"{MENU}; choose box; roll", {}),
    "scoreboard": (MENU, {}),
    "menu": (f"{MENU}; roll", {}),
    "fix-face": (f"{MENU}; choose fix; choose face; choose 6; roll", {}),
    "fix-counters": (
        f"{START}; throw 1 1 1 5 5 5; roll; hold roll; choose fix; choose counters; roll",
        {},
    ),
    "enter": (f"{START}; hold roll; choose fix; choose enter; choose 1; choose 3; roll", {}),
    "set-score": (f"{MENU}; choose players; choose score; choose Ann; choose +100", {}),
    "house-rules": (f"{MENU}; choose rules; roll", {}),
    "computer": ("bank; choose Hal; wait 5", {"players": "Ann,Hal=best"}),
    "press-to-score": (f"{START}; throw 1 5 2 3 4 4; roll", {"hands_free": False}),
    "piggyback": (f"{START}; throw 1 1 1 5 2 3; roll; bank", {"rules": PIGGYBACK}),
    "piggyback-six": (
        f"{START}; throw 1 1 1 5 5 5; roll; bank",
        {"rules": parse_rules("piggyback = true\nbank_hot_dice = true")},
    ),
    "least-bank": (f"{START}; throw 1 2 3 4 4 6; roll", {"rules": named_rules("zilch")}),
    "penalty": (
        f"{START}; " + "throw 1 2 3 4 4 6; roll; throw 2 2 3 3 6; roll; " * 5,
        {"rules": named_rules("zilch")},
    ),
    "die-short": (f"{START}; throw 1 5 2 3 4; wait 8; roll", {}),
    "lost-die": (f"{MENU}; choose lost_die; roll", {}),
    "lost-in-mid-turn": (f"{MENU}; {LOSE}", {}),
    "five-dice": (f"{START}; hold roll; {LOSE}; throw 1 1 1 2 3; roll; bank", {}),
    "exact-target": (f"{START}; throw 1 1 1 5 2 3; roll", {"rules": EXACT}),
    "overshot": (f"{START}; throw 1 1 1 5 2 3; roll; throw 3 3 3; roll", {"rules": EXACT}),
    "rounds": (f"{OPENED}; hold roll", {"rules": parse_rules("rounds = 10")}),
    "six-ones": (
        f"{START}; throw 1 1 1 1 1 1; roll",
        {"rules": parse_rules("six_ones_win = true")},
    ),
    "crowd-order": ("throw 4; roll; throw 6; roll", {"players": CROWD}),
    "crowd-points": (RICH, {"players": CROWD}),
    "crowd-bank": (f"{RICH}; bank", {"players": CROWD}),
    "crowd-board": (f"{RICH}; bank; wait 5", {"players": CROWD}),
    "shortcuts": (f"{MID_TURN}; both; roll", {}),
    "sheet": (f"{MID_TURN}; bank; {SHEET}; roll", {}),
    "sheet-turn": (f"{MID_TURN}; bank; {SHEET}; choose 1", {}),
    "which-throw": (f"{MID_TURN}; bank; {SHEET}; choose 1; choose face; roll", {}),
    "edit": (f"{UNDER_OPENING}; roll", {}),
    "edited-sheet": (f"{UNDER_OPENING}; choose yes; {SHEET}; roll", {}),
    "end-game": (f"{MENU}; choose end_game; roll", {}),
    "undo-win": (f"{FINAL}; {BUST}; restart; hold bank", {}),
    "sits-out": (
        f"{OPENED}; hold roll; choose players; choose sit_out; choose Ann",
        {"players": "Ann,Bob,Cy"},
    ),
    "power-on": (f"{MID_TURN}; restart", {}),
    "power-on-board": (f"{OPENED}; restart; wait 5", {}),
    "power-on-new": (f"{OPENED}; restart; both", {}),
    "take-up": (f"{OPENED}; restart; both; bank; hold roll; choose take_up; roll", {}),
    "crowd-sheet": (f"{CROWD_ROUND}; {SHEET}; roll; roll; roll", QUICK_CROWD),
    "crowd-turn": (f"{CROWD_ROUND}; {SHEET}; choose 4; roll", QUICK_CROWD),
    "crowd-correct": (
        f"{CROWD_ROUND}; {SHEET}; choose 2; choose correct; choose +100",
        QUICK_CROWD,
    ),
    "crowd-move": (
        f"hold roll; choose players; choose move; choose {LONG}; roll",
        QUICK_CROWD,
    ),
    "crowd-rename": (
        f"hold roll; choose players; choose rename; choose {LONG}; roll",
        QUICK_CROWD,
    ),
    "crowd-pick": (PICK, FAMILY),
    "spell": (f"{SPELL}; roll", {"players": None}),
    "letter": (f"{SPELL}; choose uvwxyz; roll", {"players": None}),
    "large": (f"{MID_TURN}; bank; wait 5", LARGE),
    "crowd-large": (f"{LONG_TURN}; wait 5", QUICK_CROWD | LARGE),
    "crowd-large-name": (f"{CROWD_ROUND}; wait 27", QUICK_CROWD | LARGE),
    "sound": (f"{MENU}; choose box; choose sound; roll", {}),
    "target": (f"{MENU}; choose rules; choose target; roll", {}),
    "calibrate-empty": (CALIBRATE, {"players": None}),
}

TRAY = np.pad(
    np.full((720, 960, 3), 60, np.uint8), ((120, 120), (160, 160), (0, 0)), constant_values=200
)
LINE = Outline(((0.07, 0.06), (0.93, 0.06), (0.93, 0.94), (0.07, 0.94)))
PROMPTS = {
    "outline": Prompt(
        "outline", 1, ("cancel", "yes", "no"), sketch=sketch(Sample(TRAY, Reading(())), LINE)
    ),
    "focus": Prompt("focus", 2, sharpness=0.52),
    "working": Prompt("working", 3, answers=()),
    "advice": Prompt("advice", 3, cause="too_dark"),
    "read": Prompt("read", 4, ("cancel", "yes", "no"), dice=(1, 1, 2, 3, 3, 5)),
    "saved": Prompt("saved", 4),
}


PAIRING = {
    "home": (Network("known", "192.168.178.254"), 0),
    "wifi": (Network("own", "10.42.0.1"), 0),
    "page": (Network("own", "10.42.0.1"), 1),
    "searching": (Network("searching"), 0),
}


def all_screens():
    for name in SCENES:
        yield name, screen_of(name)
    yield "no-camera", _without_camera()
    yield "switching-off", _switching_off()
    yield "best-guess", _with_a_doubt()
    yield from _with_a_knocked_counter()
    yield "date", screens.draw(View(dialog=date_option(Snapshot(today=date(2031, 9, 24))).then()))
    for name, prompt in PROMPTS.items():
        yield f"calibrate-{name}", screens.draw(View(dialog=calibrating.worded(prompt)))
    crown = tuple("".join(".#"[ink] for ink in row) for row in (CROWN[::2, ::2] > 0).tolist())
    with tempfile.TemporaryDirectory() as folder, closing((rig := Rig(folder)).box):
        asked = questions.at_the_box(emblem(b"", crown), rig.record)
    yield "emblem", screens.draw(View(dialog=asked))
    yield (
        "emblem-known",
        screens.draw(View(dialog=emblems.option([TaughtEmblem("", 6, crown)]).then())),
    )
    for name, (network, selected) in PAIRING.items():
        shown = phones.pairing(Phones(True, "", "wm4xk7mwda", "480152", network))
        yield f"phones-{name}", screens.draw(View(dialog=replace(shown, selected=selected)))
    yield "phones", screens.draw(View(dialog=phones.option(Phones(on=True)).then()))
    yield "older-board", _after_a_stop(lambda rig: (rig.folder / "check-score.moves_lost").touch())
    yield "unfinished-game", _after_a_stop(lambda rig: None, players="Ann,Bob")
    yield "bad-settings", screens.message("settings.toml", "unknown key 'buttons.rol'; is it roll?")


def screen_of(name):
    script, options = SCENES[name]
    with tempfile.TemporaryDirectory() as folder, closing((rig := Rig(folder, **options)).box):
        rig(script)
        return rig.box.panel.screen()


def _without_camera():
    with tempfile.TemporaryDirectory() as folder, closing((rig := Rig(folder)).box):
        rig(MID_TURN)
        rig.box.camera.fault = "no camera is connected"
        rig("wait 20")
        return rig.box.panel.screen()


def _switching_off():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing((rig := Rig(folder, on_battery=True)).box),
    ):
        rig(MID_TURN)
        rig.box.clock.sleep(1800)
        rig("wait 20")
        return rig.box.panel.screen()


def _after_a_stop(meanwhile, players=None):
    with tempfile.TemporaryDirectory() as folder:
        with closing((rig := Rig(folder)).box):
            rig(OPENED)
        meanwhile(rig)
        with closing((rig := Rig(folder, players)).box):
            rig("wait 1")
            return rig.box.panel.screen()


def _with_a_doubt():
    with tempfile.TemporaryDirectory() as folder, closing((rig := Rig(folder)).box):
        rig.reader.distort = lambda reading: replace(
            reading, dice=tuple(replace(die, doubt=Doubt.BLURRED) for die in reading.dice)
        )
        rig(f"{START}; throw 1 5 2 3 4 4; roll; roll; roll")
        return rig.box.panel.screen()


def _with_a_knocked_counter():
    table = Observed(parse_rules('target = 1000\nopening = "none"\nfinal_round = false'))
    table.send(Play((SetScore(0, 800),)))
    table.throw("123446").take("23446")
    table.margins = {"rolled over as its like": 2, "rolled over as thrown": -12}
    table.tray.move(table.die(1), "rolled", 3)
    record = table.add("12246").pause().snapshot.record
    asked = replace(questions.at_the_box(table.snapshot.question, record), selected=1)
    yield "which-thrown", screens.draw(View(record.game, asked, unsure=True))
    table.press(BankTurn())
    yield "undecided", screens.draw(View(table.snapshot.game, unsure=True, undecided=True))
