"""Opens outline fonts, and says which font has which character."""

import functools
import importlib.util
import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from PIL import ImageFont

from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.errors import BadFileError

Font: TypeAlias = Path | BitmapFont | None
"""An outline font's file, a bitmap font, or None for the built-in font."""

SYSTEM_FONTS = (
    "DejaVuSans.ttf",
    "NotoSans-Regular.ttf",
    "LiberationSans-Regular.ttf",
    "segoeui.ttf",
    "Arial Unicode.ttf",
    "Helvetica.ttc",
    "NotoSansCJK-Regular.ttc",
    "msyh.ttc",
    "malgun.ttf",
    "Nirmala.ttf",
)
"""Tried in order for characters that the built-in font lacks."""

_NO_SUCH_CHARACTER = "\U0010fffd"
_PROBE_SIZE = 16


@functools.lru_cache(maxsize=64)
def open_font(path: Path | None, size: float) -> ImageFont.FreeTypeFont:
    """The font in a file, or the built-in one, at `size` pixels to the em."""
    path = path or _roboto()
    if path is None:
        font = ImageFont.load_default(size)
        assert isinstance(font, ImageFont.FreeTypeFont), "Pillow was built without FreeType"
        return font
    try:
        return ImageFont.FreeTypeFont(io.BytesIO(_contents(path)), size)
    except OSError as error:
        _contents.cache_clear()  # So that the file can be mended.
        raise BadFileError(
            f"font {path} cannot be read at size {size:g} ({error}); "
            "give a .ttf, .otf or BMFont file"
        ) from None


def spare_fonts(named: Sequence[Font]) -> Iterator[Font]:
    """The fonts to try for a character, in order. The system's are looked for only if reached."""
    yield from named
    yield None
    yield from filter(None, map(_system_font, SYSTEM_FONTS))


def has(font: Font, char: str) -> bool:
    if isinstance(font, BitmapFont):
        return char in font.glyphs
    # A font may draw a missing character as a blank, and its space must not look missing for that.
    return char == " " or (font is None and char.isascii()) or _has(font, char)


def orders_itself(font: Font, size: float) -> bool:
    """Whether Pillow shapes the font with Raqm, which also turns what runs right to left."""
    if isinstance(font, BitmapFont):
        return False
    return open_font(font, size).layout_engine == ImageFont.Layout.RAQM


@functools.cache
def _roboto() -> Path | None:
    """None if a frozen game left the file out. Pillow's own font, with ASCII only, then serves."""
    try:
        package = importlib.util.find_spec("xstatic.pkg.roboto_fontface")
    except ModuleNotFoundError:
        return None
    if package is None or package.origin is None:
        return None
    path = Path(package.origin).parent / "data/fonts/roboto/Roboto-Medium.ttf"
    return path if path.is_file() else None


@functools.lru_cache(maxsize=8)
def _contents(path: Path) -> bytes:
    # From memory, so that every size shares one copy, and the file is not held open.
    return path.read_bytes()


@functools.cache
def _system_font(name: str) -> Path | None:
    try:
        return Path(str(ImageFont.truetype(name, _PROBE_SIZE).path))
    except OSError:
        return None


@functools.lru_cache(maxsize=8192)
def _has(path: Path | None, char: str) -> bool:
    """Pillow does not show a font's table, but draws every missing character the same."""
    try:
        font = open_font(path, _PROBE_SIZE)
    except BadFileError:
        return True  # It has fixed sizes, and this is not one.
    ours, missing = (
        (font.getlength(c), bytes(font.getmask(c))) for c in (char, _NO_SUCH_CHARACTER)
    )
    return ours != missing
