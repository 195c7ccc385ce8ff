"""Photographs every view of the page, to be looked at: python -m tests.views FOLDER

Each sheet of pictures is one screen, by day or by night, with 2 players or with 12 long names.
It fails if a view is wider than its screen, or the page reports an error.
"""

import argparse
import io
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from random import Random

from PIL import Image

import rules
from firmware.table import commands as do
from tests.support.browser import FITS, Hand, Server, chromium
from tests.support.phones import SHOW_CODE, LiveBox, page_service, scanned, until

# Each with the scale of its pictures, and how many stand side by side.
SCREENS = {
    "phone": (360, 640, 1, 5),
    "sideways": (640, 360, 1, 3),
    "laptop": (1280, 720, 0.5, 3),
    "tv": (1920, 1080, 1 / 3, 3),
}
CASTS = {
    "2": ["Ann", "Bob"],
    "12": [
        *("Maximiliana von Hohenzollern", "Ångström Éloïse", "Zoë 🎲", "Дмитрий Александрович"),
        *("Great-Aunt Wilhelmina", "José María de la Cruz", "Nguyễn Thị Minh Khai"),
        *("Ελένη Παπαδοπούλου", "Bartholomew the Younger", "W" * 20, "Siobhán O'Sullivan"),
        "Christopher Robin Milne",
    ],
}
ON_A_SHEET = {"phone": 10}


def play_on(box, random, is_enough):
    """With dice that are entered by hand, which is quick."""
    while not is_enough(game := box.game):
        if game.turn_points >= max(350, game.least_to_bank) and not game.hot_dice:
            box.send(do.Play((rules.Bank(),)))
        else:
            count = game.dice_left(game.counters) if game.counters else game.rules.dice
            box.send(do.Throw(tuple(random.choices(rules.FACES, k=count))))


def begin(box, names, target):
    box.send(do.NewGame(tuple(map(rules.Player, names)), target=target))
    box.send(do.Start(0))


def phone_views(box, hand, names):
    """Leads the page to each view in turn, and gives its name."""
    random, page = Random(5), hand.page
    box(SHOW_CODE)
    address, code = until(lambda: scanned(box.screen())).split("#")
    page.goto(address)
    yield "pairing"
    page.goto(f"{address}phone#{code}")
    hand.finds("main", "Who is playing?")
    yield "first-game"
    for target in (2000, 3000):
        begin(box, names, target)
        play_on(box, random, lambda game: game.winners)
    hand.go("board")
    yield "win"
    hand.tap("Share as a picture")
    yield "picture"
    hand.tap("Close", "New game")
    yield "new-game"
    hand.tap("Make your own")
    page.click("summary:text('Points')")
    yield "house-rules"
    box.send(do.NewGame(tuple(map(rules.Player, names)), target=10_000))
    hand.go("board")
    yield "who-starts"
    box.send(do.Start(0))
    play_on(box, random, lambda game: game.round > 8)
    box("throw 1 1 1 2 3 4; roll; throw 5 2 6; roll")
    yield "turn"
    hand.tap("Fix", "Change the 2")
    yield "fix"
    hand.tap("Close", "By hand", "3", "5", "0")
    yield "by-hand"
    hand.tap("Close")
    page.evaluate("location.hash = 'tv'")
    yield "tv"
    hand.tap("Show the controls")
    box("bank; throw 2 2 3 3 4 6; roll")
    yield "bust"
    hand.go("sheet")
    yield "sheet"
    hand.tap(f"{names[0]}, round 9", "Change the 6 of throw 2")
    yield "edit"
    hand.tap("Close")
    hand.go("game")
    yield "game"
    hand.tap(names[1])
    yield "player"
    hand.tap("Close")
    hand.go("board")
    box.send(do.Switch("auto_bank", False))
    box("throw 1 1 1 2 3 4; roll; throw 1 5 2 3 4 4; roll; wait 5")
    yield "question"
    hand.tap("Decide later")
    hand.go("history")
    yield "history"
    hand.tap("Game 2")
    yield "past-game"
    hand.tap("Back", "Leaderboard")
    yield "leaderboard"
    page.locator(".leaderboard a").first.tap()
    yield "statistics"
    box.rig.box.camera.fault = "unplugged"
    box("wait 2")
    hand.go("box")
    yield "box"


def tray_views(server, hand, names):
    hand.page.goto(server.url)
    yield "welcome"
    hand.tap("Learn it")
    yield "lesson"
    hand.tap("Close", "Name the players")
    for name in names:
        hand.enter("A name", name)
    hand.tap("Start with", names[0])
    server.until(lambda state: state["phase"] == "play")
    hand.page.click("#throw")
    server.until(lambda state: state["dice"])
    yield "thrown"
    hand.page.locator(".rolled.scores").first.tap()
    yield "kept"
    hand.page.keyboard.press("m")
    hand.page.wait_for_selector(".menu")
    yield "menu"


def photograph(hand, views, screens, themes, shots, problems):
    for name in views:
        hand.page.wait_for_timeout(500)
        for screen in screens:
            width, height, scale, _ = SCREENS[screen]
            hand.page.set_viewport_size({"width": width, "height": height})
            for theme in themes:
                hand.page.emulate_media(color_scheme=theme)
                hand.page.wait_for_selector(f"html[data-theme={theme}]")
                shot = Image.open(io.BytesIO(hand.page.screenshot(type="jpeg", quality=90)))
                shots[screen, theme].append(shot.resize((int(width * scale), int(height * scale))))
            if not hand.page.evaluate(FITS):
                problems.append(f"{name} is too wide for a {screen}")
        hand.page.set_viewport_size({"width": 360, "height": 640})


def save_sheets(shots, folder, cast):
    for (screen, theme), pictures in shots.items():
        columns, most = SCREENS[screen][3], ON_A_SHEET.get(screen, 15)
        width, height = (side + 8 for side in pictures[0].size)
        for first in range(0, len(pictures), most):
            some = pictures[first : first + most]
            sheet = Image.new("RGB", (width * columns, height * -(-len(some) // columns)), "#808")
            for index, picture in enumerate(some):
                sheet.paste(picture, (width * (index % columns), height * (index // columns)))
            sheet.save(folder / f"{screen}-{theme}-{cast}-{first // most + 1}.png")


def main():
    parser = argparse.ArgumentParser("python -m tests.views", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--screens", nargs="+", default=[*SCREENS], choices=SCREENS)
    parser.add_argument("--themes", nargs="+", default=["light", "dark"])
    parser.add_argument("--casts", nargs="+", default=[*CASTS], choices=CASTS)
    asked, problems = parser.parse_args(), []
    asked.folder.mkdir(parents=True, exist_ok=True)
    with chromium() as browser:
        for cast in asked.casts:
            hand, shots = Hand(browser), defaultdict(list)
            more = asked.screens, asked.themes, shots, problems
            try:
                with tempfile.TemporaryDirectory() as folder:
                    with closing(LiveBox(folder, None, "all")) as box, page_service(box.socket):
                        photograph(hand, phone_views(box, hand, CASTS[cast]), *more)
                    with closing(Server("--state", Path(folder, "tray"), "--seed", 7)) as server:
                        photograph(hand, tray_views(server, hand, CASTS[cast]), *more)
            finally:
                save_sheets(shots, asked.folder, cast)
                print(*hand.complaints, sep="\n")
            problems += hand.complaints
    assert not problems, problems


if __name__ == "__main__":
    main()
