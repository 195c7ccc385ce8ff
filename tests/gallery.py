"""Redraws the screens' reference images and the docs' pictures. Look at them before committing."""

import io
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from PIL import Image, ImageOps

from firmware.panel.screens.font import TEXT
from tests.support.browser import Hand, chromium, find_chromium
from tests.support.phones import SHOW_CODE, LiveBox, page_service, scanned, until
from tests.support.scenes import all_screens
from tests.views import begin, play_on

REFERENCES = Path(__file__).parent / "firmware/screens"
IMAGES = Path(__file__).parent.parent / "docs/images"
COLUMNS, CELL = 4, (140, 86)


def draw_screens():
    screens = list(all_screens())
    rows = -(-len(screens) // COLUMNS)
    sheet = Image.new("RGB", (CELL[0] * COLUMNS, CELL[1] * rows), "#2b2a2c")
    for old in REFERENCES.glob("*.png"):
        old.unlink()
    for index, (name, screen) in enumerate(screens):
        screen.save(REFERENCES / f"{name}.png", optimize=True)
        x, y = CELL[0] * (index % COLUMNS) + 4, CELL[1] * (index // COLUMNS) + 3
        lit = ImageOps.colorize(screen.convert("L"), "black", "#cdecff")
        sheet.paste(ImageOps.expand(lit, 2), (x, y + 12))
        sheet.paste("#f2c14e", (x + 2, y + 1), Image.fromarray(TEXT.render(name.replace("-", " "))))
    sheet = sheet.resize((sheet.width * 2, sheet.height * 2), Image.Resampling.NEAREST)
    sheet.quantize(4).save(IMAGES / "screens.png", optimize=True)


def photograph_phones():
    strip, random = Image.new("RGB", (376 * 4 + 16, 672), "#2b2a2c"), Random(5)
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        box = stack.enter_context(closing(LiveBox(folder, None, "all")))
        stack.enter_context(page_service(box.socket))
        hand = Hand(stack.enter_context(chromium()))

        def photograph(place):
            hand.page.wait_for_timeout(2500)
            strip.paste(Image.open(io.BytesIO(hand.page.screenshot())), (376 * place + 16, 16))

        box(SHOW_CODE)
        hand.page.goto(until(lambda: scanned(box.screen())))
        for name in (names := ("Ann", "Bob", "Cy")):
            hand.enter("A name", name)
        photograph(0)
        begin(box, names, 10_000)
        play_on(box, random, lambda game: game.round > 11)
        hand.go("board")
        box("throw 1 1 1 2 3 4; roll; throw 5 2 6; roll")
        photograph(1)
        box("bank")
        hand.go("sheet")
        hand.tap("Ann, round 12", "Change the 6 of throw 2")
        photograph(2)
        hand.tap("Close")
        hand.page.emulate_media(color_scheme="dark")
        play_on(box, random, lambda game: game.winners)
        hand.go("board")
        photograph(3)
    strip.quantize(256).save(IMAGES / "phones.png", optimize=True)


if __name__ == "__main__":
    draw_screens()
    if "--screens" not in sys.argv and find_chromium():
        photograph_phones()
