"""Pictures from files and bytes, the right way up, or one clear line about why not."""

import ctypes
import io
import os
import warnings
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError, _imaging

from vision.reading import Picture

MOST_MEGAPIXELS = 100
# Some of Pillow's other formats start outside programs, and no camera writes them.
_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM")
_TOO_LARGE = f"the picture is over {MOST_MEGAPIXELS} megapixels"


class PictureError(Exception):
    """The file or the bytes hold no picture that can be read."""


def load_picture(path: str | os.PathLike[str]) -> Picture:
    """The picture in a file, as BGR. An error's message starts with the path."""
    try:
        with Path(path).open("rb") as file:
            return _decode(file if file.seekable() else io.BytesIO(file.read()))
    except FileNotFoundError:
        raise PictureError(f"{path}: no such file") from None
    except IsADirectoryError:
        raise PictureError(f"{path}: this is a folder, not a picture") from None
    except OSError as error:
        raise PictureError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except PictureError as error:
        raise PictureError(f"{path}: {error}") from None


def decode_picture(data: bytes) -> Picture:
    """The picture in the bytes of a file, as BGR."""
    return _decode(io.BytesIO(data))


def _decode(file: BinaryIO) -> Picture:
    start = file.read(4)
    if not start:
        raise PictureError("the file is empty")
    file.seek(0)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(file, formats=_FORMATS) as image,
        ):
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise PictureError(_TOO_LARGE)
            if image.format == "TIFF":
                _silence_libtiff()
            image.load()
            return _as_bgr(_upright(image))
    except Image.DecompressionBombError:
        raise PictureError(_TOO_LARGE) from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        known = start.startswith((b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*"))
        if isinstance(error, UnidentifiedImageError) and not known:
            raise PictureError("not a picture (JPEG, PNG, WebP, BMP, TIFF, GIF or PPM)") from None
        raise PictureError("the picture is cut short or damaged") from None


@cache
def _silence_libtiff() -> None:
    """libtiff prints each error that Pillow also raises, and Pillow has no switch for that."""
    with suppress(OSError, AttributeError):  # a build that hides libtiff's functions
        ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)


def _upright(image: Image.Image) -> Image.Image:
    try:
        return ImageOps.exif_transpose(image) or image
    except Exception:  # Broken EXIF raises almost anything, and the pixels are still good.
        return image


def _as_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep greys to white.
        deep = np.nan_to_num(np.asarray(image, np.float32)).clip(0)
        white = next((top for top in (1, 255, 65535) if deep.max() <= top), deep.max())
        image = Image.fromarray((deep * (255 / white)).round().astype(np.uint8))
    elif image.mode in ("RGBA", "LA", "PA") or "transparency" in image.info:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    rgb = np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    return np.asarray(cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), np.uint8)


def in_colour(picture: Picture) -> Picture:
    """The picture with three channels, whether it came with one, three or four."""
    if picture.ndim == 3 and picture.shape[2] == 3:
        return picture
    grey = picture.ndim == 2 or picture.shape[2] == 1
    code = cv2.COLOR_GRAY2BGR if grey else cv2.COLOR_BGRA2BGR
    return np.asarray(cv2.cvtColor(picture, code), np.uint8)
