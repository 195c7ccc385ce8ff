"""Redraws the screens' reference images and the docs' sheet of them. Look before committing."""

from pathlib import Path

from PIL import Image, ImageOps

from firmware.panel.screens.font import TEXT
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


if __name__ == "__main__":
    draw_screens()
