"""The last few pictures that were doubted or corrected, for `tenk doctor --bundle`."""

import logging
from pathlib import Path

import cv2

from vision import Picture

log = logging.getLogger(__name__)

KEPT = 12


def keep_picture(state_dir: Path, why: str, picture: Picture) -> None:
    folder = state_dir / "pictures"
    try:
        folder.mkdir(exist_ok=True)
        # Numbered, since the clock cannot be trusted.
        kept = sorted(folder.glob("[0-9]" * 6 + "-*.jpg"))
        number = int(kept[-1].name[:6]) + 1 if kept else 1
        for old in kept[: max(0, len(kept) + 1 - KEPT)]:
            old.unlink()
        jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 92])[1]
        (folder / f"{number:06}-{why}.jpg").write_bytes(jpeg.tobytes())
    except OSError as error:
        log.warning("a %s picture was not kept: %s", why, error)
