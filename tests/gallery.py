"""Redraws the screens' reference images and the docs' pictures. Look at them before committing."""

import io
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from firmware.panel.screens.font import TEXT
from tests.bench.daemon import next_press, play_games
from tests.support.browser import QUIET, find_chromium
from tests.support.phones import SHOW_CODE, LiveBox, page_service, scanned, until
from tests.support.rig import Rig
from tests.support.scenes import all_screens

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
    views = [("board", "light"), ("sheet", "light"), ("fix", "light"), ("past/1", "dark")]
    strip = Image.new("RGB", (376 * len(views) + 16, 672), "#2b2a2c")
    with ExitStack() as stack:
        folder, random = stack.enter_context(tempfile.TemporaryDirectory()), Random(5)
        with closing((rig := Rig(folder, "Ann,Bob,Cy", "quick")).box):
            play_games(rig, random, 1)
            while rig.game.winners or rig.game.round < 9 or rig.game.mid_turn:
                rig.actor.press(next_press(rig, random))
        box = stack.enter_context(closing(LiveBox(folder, None, "all")))
        stack.enter_context(page_service(box.socket))
        playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
        page = browser.new_page(viewport={"width": 360, "height": 640})
        box(SHOW_CODE)
        page.goto(until(lambda: scanned(box.screen())))
        box("bank; throw 1 2 3 4 4 6; roll; throw 5 5 5 2 6; roll")
        for index, (view, colours) in enumerate(views):
            page.emulate_media(color_scheme=colours)
            page.evaluate("view => location.hash = view", view)
            if view == "fix":
                page.click("button:text-is('Fix')")
            page.wait_for_timeout(2000)
            strip.paste(Image.open(io.BytesIO(page.screenshot())), (376 * index + 16, 16))
    strip.quantize(256).save(IMAGES / "phones.png", optimize=True)


if __name__ == "__main__":
    draw_screens()
    if "--screens" not in sys.argv and find_chromium():
        photograph_phones()
