"""Every screen, by the script that leads to it."""

import tempfile
from contextlib import closing

from firmware.panel import screens
from rules import named_rules, parse_rules
from tests.support.rig import Rig

CROWD = "Zoë,Ångström,Maximiliana von Hohenzollern,Дмитрий,Ελένη,José,Nguyễn,李明,Al,Bo,Cy,Di"
START = "bank; choose Ann"
OPENED = f"{START}; throw 1 1 1 5 2 3; roll; bank; throw 1 2 2 4 6 6; roll; throw 2 3 4 4 6; roll"
MID_TURN = f"{OPENED}; throw 1 5 2 3 4 4; roll; throw 2 2 2 6; roll"
FINAL = f"{START}; throw 1 1 1 1 1 1; roll; throw 5 2 3 4 6 6; roll; bank"
BIG = "throw 1 1 1 1 1 1; roll; throw 1 2 3 4 5 6; roll; "
RICH = f"bank; choose Zoë; {BIG * 10} throw 2 2 2 5 5 6; roll"
MENU = f"{MID_TURN}; hold roll"
PIGGYBACK = parse_rules("piggyback = true")

SCENES = {
    "setup": ("wait 0", {"players": None}),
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
    "not-thrown": (f"{START}; throw 1 5 2 3 4 4; roll; take 1 5; roll", {}),
    "wrong-count": (f"{START}; throw 1 5 2 3 4 4; roll; throw 6 6; roll", {}),
    "unclear": (f"{MID_TURN}; hand on; roll", {}),
    "not-on-board": (f"{START}; throw 1 5 2 3 4 4; roll; bank", {}),
    "undo": (f"{MID_TURN}; hold bank", {}),
    "same-faces": (f"{MID_TURN}; nudge; roll", {}),
    "counter-in-tray": (
        f"{START}; throw 1 2 3 4 6 6; roll; take 2 3 4 6 6; add 2 2 2 3 5; roll",
        {},
    ),
    "handed-on": (f"{MID_TURN}; throw 1 2 3 3 4 6; roll; roll", {}),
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
    "hands-free": (
        f"{START}; throw 1 5 2 3 4 4; wait 1",
        {"hands_free": True, "pictures": "small"},
    ),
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
    "crowd-order": ("throw 4; roll; throw 6; roll", {"players": CROWD}),
    "crowd-points": (RICH, {"players": CROWD}),
    "crowd-bank": (f"{RICH}; bank", {"players": CROWD}),
    "crowd-board": (f"{RICH}; bank; wait 5", {"players": CROWD}),
}


def all_screens():
    for name in SCENES:
        yield name, screen_of(name)
    yield "no-camera", _without_camera()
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
