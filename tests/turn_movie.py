"""Films one turn on the virtual table's page, for the README.

The dice are loaded and the clock is virtual. The camera, the reader and the page are the real ones.
"""

import io
import tempfile
from contextlib import closing
from pathlib import Path

from PIL import Image

from firmware.virtual import web
from firmware.web.server import serving
from tests.support.browser import chromium
from tests.support.player import Player
from tests.support.rig import Rig

MOVIE = Path(__file__).parent.parent / "docs/images/turn.webp"
FRAME_SECONDS = 0.07
WINDOW, SIZE = {"width": 1280, "height": 720}, (960, 540)
# The page's animations follow the table's clock, which stands still while a frame is taken.
STEP = """(ms) => document.getAnimations().map((each) => {
  each.pause();
  each.currentTime += ms;
  if (each.currentTime >= each.effect.getComputedTiming().endTime) each.finish();
}).length"""
HOLD = (
    "addEventListener('animationstart', () => document.getAnimations().forEach((a) => a.pause()))"
)


class FilmedPlayer(Player):
    page = None

    def wait(self, seconds):
        for _ in range(max(1, round(seconds / FRAME_SECONDS))):
            super().wait(FRAME_SECONDS)
            if self.page:
                self.take_frame()
        return self.state

    def film(self, page):
        self.page, self.frames, self.milliseconds, self.shown = page, [], [], None

    def take_frame(self):
        if is_new := self.state != self.shown:
            self.shown = self.state
            self.page.wait_for_timeout(100)  # for the state to reach the page
        if self.page.evaluate(STEP, 1000 * FRAME_SECONDS) or is_new:
            self.frames.append(Image.open(io.BytesIO(self.page.screenshot())).resize(SIZE))
            self.milliseconds.append(0)
        self.milliseconds[-1] += round(1000 * FRAME_SECONDS)


def play_a_turn(ann):
    ann.wait(1)
    for faces, counters in ("444126", "4441"), ("15", "15"), ("155526", "1555"):
        ann.throw(faces)
        ann.wait(1.8)
        for face in counters:
            ann.keep(face)
            ann.wait(0.15)
    ann.press("bank", 0.3)
    ann.wait(3)


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        rig = Rig(folder, "Ann,Bob,Cy", pictures="all", seed=7).start()
        ann = FilmedPlayer(rig.box)
        ann.wait(4)
        listener = web.listen(0)
        with closing(rig.box), serving(web.create_app(ann.session), listener, 0):
            page = browser.new_page(viewport=WINDOW)
            page.add_init_script(HOLD)
            page.goto(web.address(listener))
            page.wait_for_selector(".pairs dd")
            page.wait_for_timeout(500)
            ann.film(page)
            play_a_turn(ann)
    assert ann.state["scores"] == [1250, 0, 0]
    first, *others = ann.frames
    first.save(MOVIE, save_all=True, append_images=others, duration=ann.milliseconds, quality=60)


if __name__ == "__main__":
    main()
