import random
import struct
from io import BytesIO

import numpy as np
import plain_png
import pytest
from mangle import mangled
from PIL import Image, ImageOps
from plain_png import chunk, compressed, header

from ecs_hyperview.assets.images import decoding
from ecs_hyperview.assets.images.decoding import read_frames, read_image, to_rgba
from ecs_hyperview.errors import BadFileError

RED, BLUE, CLEAR = (255, 0, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
END = chunk(b"IEND", b"")


@pytest.fixture
def file(tmp_path):
    def write(data):
        (tmp_path / "picture.dat").write_bytes(data)
        return tmp_path / "picture.dat"

    return write


def encoded(image, kind, **options):
    data = BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def speckled(mode="RGBA"):
    pixels = np.random.default_rng(0).integers(1, 256, (6, 9, 4), dtype=np.uint8)
    return Image.fromarray(pixels).convert(mode)


def moving_square(kind, **options):
    frames = [Image.new("RGBA", (24, 8)) for _ in range(3)]
    for index, frame in enumerate(frames):
        frame.paste(RED, (8 * index, 0, 8 * index + 8, 8))
    times = [50, 120, 300]
    return encoded(
        frames[0], kind, save_all=True, append_images=frames[1:], duration=times, **options
    )


def test_pngsuite_matches_the_specification(shared_data):
    paths = sorted(shared_data.glob("pngsuite/*.png"))
    assert paths
    for path in paths:
        wanted = plain_png.decode(path.read_bytes())
        assert np.abs(read_image(path) - wanted).max() < 1, path.name
        with Image.open(path) as image:
            assert np.abs(to_rgba(image) - wanted).max() < 1, path.name


@pytest.mark.parametrize(
    ("depth", "kind", "row", "key"),
    [
        (1, 0, b"\x80", [1]),
        (2, 0, b"\x90", [2]),
        (4, 0, b"\x56", [5]),
        (16, 0, b"\x12\x34\x12\x35", [0x1234]),
        (16, 2, b"\1\2\3\4\5\6\1\2\3\4\5\7", [0x102, 0x304, 0x506]),
    ],
)
def test_a_colour_key_is_compared_at_the_files_own_depth(file, depth, kind, row, key):
    keyed = chunk(b"tRNS", struct.pack(f">{len(key)}H", *key))
    data = header(2, 1, depth, kind) + keyed + chunk(b"IDAT", compressed([row])) + END
    assert read_image(file(data))[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("PNG", {}),
        ("WEBP", {"lossless": True}),
        ("BMP", {}),
        ("TGA", {}),
        ("TGA", {"compression": "tga_rle", "orientation": 1}),
        ("TIFF", {}),
        ("QOI", {}),
    ],
)
def test_lossless_formats_keep_colour_and_alpha_whatever_the_extension(file, kind, options):
    assert np.array_equal(read_image(file(encoded(speckled(), kind, **options))), speckled())


def test_a_fourth_byte_that_is_only_padding_is_not_alpha(file):
    image = speckled()
    image.putalpha(0)
    tga = bytearray(encoded(image, "TGA"))
    tga[17] &= 0xF0
    for data in (encoded(image, "BMP"), tga):
        assert np.array_equal(read_image(file(data)), image.convert("RGB").convert("RGBA"))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_exif_orientation_is_applied_once(file, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encoded(speckled("RGB"), kind, exif=exif)
    wanted = ImageOps.exif_transpose(Image.open(BytesIO(data))).convert("RGBA")
    assert wanted.size == ((6, 9) if orientation > 4 else (9, 6))
    assert np.array_equal(read_image(file(data)), wanted)


def test_cmyk_magenta_and_yellow_make_red(file):
    data = encoded(Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG")
    assert read_image(file(data))[4, 4] == pytest.approx(RED, abs=3)


@pytest.mark.parametrize(
    ("kind", "options"), [("GIF", {"disposal": 2}), ("PNG", {}), ("WEBP", {"lossless": True})]
)
def test_animations_keep_their_frames_times_and_transparency(file, kind, options):
    path = file(moving_square(kind, **options))
    frames = read_frames(path)
    assert [seconds for _, seconds in frames] == pytest.approx([0.05, 0.12, 0.3])
    for index, (pixels, _) in enumerate(frames):
        assert pixels[4, 4::8, 3].tolist() == [255 * (n == index) for n in range(3)]
        assert tuple(pixels[4, 8 * index + 4]) == RED
    assert np.array_equal(read_image(path), frames[0][0])


def apng(*frames):
    """Two pixels wide, with a still picture that is not a frame. Frames: (x, colour, after)."""
    data = header(2, 1) + chunk(b"acTL", struct.pack(">2I", len(frames), 0))
    data += chunk(b"IDAT", compressed([[9] * 8]))
    for index, (x, color, after) in enumerate(frames):
        data += chunk(b"fcTL", struct.pack(">5I2H2B", 2 * index, 1, 1, x, 0, 1, 10, after, 1))
        data += chunk(b"fdAT", struct.pack(">I", 2 * index + 1) + compressed([color]))
    return data + END


def test_apng_frames_are_blended_over_and_disposed_of(file):
    half_blue = (0, 0, 255, 128)
    data = apng((0, RED, 0), (0, half_blue, 2), (1, half_blue, 1), (0, BLUE, 0))
    shown = np.array([pixels[0] for pixels, _ in read_frames(file(data))])
    wanted = [[RED, CLEAR], [(127, 0, 128, 255), CLEAR], [RED, half_blue], [BLUE, CLEAR]]
    assert shown == pytest.approx(np.array(wanted), abs=1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"<html>Not found</html>", "not a picture"),
        (encoded(speckled(), "PNG")[:120], "damaged"),
        (header(8193, 8192) + chunk(b"IDAT", b"") + END, "8193x8192; the limit is 67,108,864"),
        (header(10_000, 10_000) + chunk(b"IDAT", b"") + END, "the limit is"),
        (header(2**30, 2**30) + chunk(b"IDAT", b"") + END, "the limit is"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
    ],
    ids=["empty", "html", "cut", "large", "larger", "vast", "postscript"],
)
def test_a_bad_file_is_refused_in_one_line(file, data, cause, recwarn):
    with pytest.raises(BadFileError, match=cause) as caught:
        read_image(file(data))
    assert "picture.dat" in str(caught.value)
    assert "\n" not in str(caught.value)
    assert not recwarn


@pytest.mark.parametrize(("limit", "value"), [("MAX_FRAMES", 2), ("MAX_PIXELS", 2 * 24 * 8)])
def test_an_animation_past_a_limit_is_refused(file, monkeypatch, limit, value):
    monkeypatch.setattr(decoding, limit, value)
    with pytest.raises(BadFileError, match="too long"):
        read_frames(file(moving_square("GIF")))


@pytest.mark.parametrize("kind", ["PNG", "GIF", "WEBP", "BMP", "TGA", "JPEG"])
def test_a_damaged_file_gives_pixels_or_our_error(file, monkeypatch, kind):
    monkeypatch.setattr(decoding, "MAX_PIXELS", 2**18)
    animated = kind in ("PNG", "GIF", "WEBP")
    data = moving_square(kind) if animated else encoded(speckled("RGB"), kind)
    chance, refused = random.Random(kind), 0
    for _ in range(200):
        try:
            frames = read_frames(file(mangled(data, chance)))
        except BadFileError:
            refused += 1
        else:
            assert {(pixels.dtype.name, pixels.shape[2]) for pixels, _ in frames} == {("uint8", 4)}
    assert refused


def test_a_pillow_image_is_left_usable():
    image = Image.open(BytesIO(encoded(speckled(), "PNG")))
    assert np.array_equal(to_rgba(image), speckled())
    assert np.array_equal(image, speckled())
