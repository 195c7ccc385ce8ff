import io
import struct
import zlib
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageOps

from vision import PictureError, decode_photo, load_picture


def decode_picture(data):
    return decode_photo(data).picture


RED = (0, 0, 255)
FORMATS = ["JPEG", "PNG", "WEBP", "BMP", "TIFF", "GIF", "PPM"]


def encoded(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def speckled():
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8))


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    header = struct.pack(">I", 13) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return b"\x89PNG\r\n\x1a\n" + header + struct.pack(">I", 100) + b"IDAT"


@pytest.mark.parametrize(
    ("mode", "kind"),
    [*(("RGB", kind) for kind in FORMATS), ("RGBA", "PNG"), ("P", "PNG"), ("CMYK", "JPEG")],
)
def test_every_kind_of_file_gives_blue_green_and_red(mode, kind):
    picture = decode_picture(encoded(Image.new("RGB", (20, 10), "red").convert(mode), kind))
    assert (picture.shape, picture.dtype) == ((10, 20, 3), np.uint8)
    assert picture[5, 5].tolist() == pytest.approx(RED, abs=3)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_and_not_clipped(kind):
    image = Image.fromarray(np.array([[0, 16448, 65535]], np.uint16))
    assert decode_picture(encoded(image, kind))[0, :, 0].tolist() == [0, 64, 255]


def test_what_is_transparent_lies_on_white():
    picture = decode_picture(encoded(Image.new("RGBA", (2, 2), (0, 0, 0, 0)), "PNG"))
    assert picture.min() == 255


def test_exif_rotation_is_honoured():
    image = Image.new("RGB", (64, 32))
    image.paste("red", (0, 0, 16, 16))
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned clockwise
    picture = decode_picture(encoded(image, "JPEG", exif=exif))
    assert picture.shape == (64, 32, 3)
    assert picture[4, 28].tolist() == pytest.approx(RED, abs=5)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_turns_it(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(speckled(), "PNG", exif=exif))))
    photo = decode_photo(encoded(speckled(), kind, exif=exif))
    assert photo.size == upright.size
    assert (photo.picture[..., ::-1] == np.asarray(upright)).all()


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("PNG", "RGBA"), ("GIF", "P")])
def test_a_large_picture_is_halved_until_it_fits(kind, mode):
    image = Image.new("RGB", (1603, 1201))
    image.paste("red", (800, 600, 1603, 1201))
    photo = decode_photo(encoded(image.convert(mode), kind), longest_side=500)
    assert (photo.size, photo.picture.shape) == ((1603, 1201), (301, 401, 3))
    assert photo.picture[-1, -1].tolist() == pytest.approx(RED, abs=5)
    assert photo.picture[:145].max() < 5


def test_a_progressive_jpeg_has_a_lower_limit():
    data = encoded(speckled(), "JPEG", progressive=True)
    large = data.replace(struct.pack(">HH", 48, 64), struct.pack(">HH", 5000, 6000), 1)
    with pytest.raises(PictureError, match="progressive JPEG of 6,000 x 5,000 is over 25"):
        decode_picture(large)


def test_broken_exif_does_not_lose_the_picture():
    data = encoded(speckled(), "JPEG", exif=b"Exif\0\0II*\0\xff\xff\xff\x7fnonsense")
    assert decode_picture(data).shape == (48, 64, 3)


def test_a_file_is_loaded_whatever_its_name(tmp_path):
    path = tmp_path / "würfel ⚄.txt"
    path.write_bytes(encoded(speckled(), "PNG"))
    assert (load_picture(str(path))[..., ::-1] == np.asarray(speckled())).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"throw 1 2 3\n", "not a picture"),
        (b"\xff\xd8\xff\xe0", "cut short"),
        (png_header(5_001, 5_000), "over 25 megapixels; save it as a JPEG"),
        (png_header(60_000, 60_000), "over 110 megapixels"),
        (png_header(5_000, 5_000), "cut short"),
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*JPEG"),
        (b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf", "AVIF.*JPEG"),
    ],
    ids=["missing", "empty", "text", "stub", "large", "huge", "just small enough", "HEIC", "AVIF"],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(tmp_path, capfd, content, cause):
    path = tmp_path / "tray.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(PictureError, match=rf"^\S*tray\.jpg: .*{cause}.*\Z"):
        load_picture(path)
    assert capfd.readouterr() == ("", "")


def test_a_folder_is_called_one(tmp_path):
    with pytest.raises(PictureError, match="folder"):
        load_picture(tmp_path)


@pytest.mark.parametrize("kind", FORMATS)
def test_half_a_file_is_refused_and_not_read_as_half_a_picture(kind, capfd):
    data = encoded(speckled(), kind)
    with pytest.raises(PictureError, match="cut short"):
        decode_picture(data[: len(data) // 2])
    assert capfd.readouterr() == ("", "")


def test_a_damaged_tiff_is_refused_quietly(capfd):
    data = bytearray(encoded(speckled(), "TIFF", compression="tiff_lzw"))
    data[100:2000] = b"\xff" * 1900
    with pytest.raises(PictureError, match="damaged"):
        decode_picture(bytes(data))
    assert capfd.readouterr() == ("", "")


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.sampled_from(FORMATS), st.integers(0, 200), st.binary(min_size=1, max_size=4))
def test_damage_gives_a_picture_or_a_picture_error(kind, place, damage):
    data = bytearray(encoded(speckled(), kind))
    data[place : place + len(damage)] = damage
    with suppress(PictureError):
        assert decode_picture(bytes(data)).shape[2] == 3
