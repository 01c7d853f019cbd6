"""Opens fonts, and picks one for text that names none."""

import functools
import importlib.util
import io
from pathlib import Path

from PIL import ImageFont

from ecs_hyperview.errors import BadFileError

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
            f"font {path} cannot be read at size {size:g} ({error}); give a .ttf or .otf file"
        ) from None


def default_font(text: str) -> Path | None:
    """None for the built-in font, unless one of the system's has more of the characters."""
    wanted = {char for char in text if char.isprintable() and not char.isascii()}
    best, fewest = None, sum(not _has(None, char) for char in wanted)
    for name in SYSTEM_FONTS:
        if fewest and (path := _system_font(name)):
            lacking = sum(not _has(path, char) for char in wanted)
            if lacking < fewest:
                best, fewest = path, lacking
    return best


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
    font = open_font(path, _PROBE_SIZE)
    ours, missing = (
        (font.getlength(c), bytes(font.getmask(c))) for c in (char, _NO_SUCH_CHARACTER)
    )
    return ours != missing
