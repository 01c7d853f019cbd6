"""Reads AngelCode's BMFont, as text, XML or binary. All three have the same tags and attributes."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ecs_hyperview.assets.fonts.binary import binary_elements
from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont, Glyph
from ecs_hyperview.assets.fonts.pages import find_pages
from ecs_hyperview.assets.parsing import (
    Element,
    FormatError,
    decimal,
    integer,
    reading,
    xml_elements,
)
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.assets.source import MAX_SHEET_BYTES, Source
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.errors import BadFileError

MAX_RECORDS = 262_144
"""Characters and kerning pairs together."""
MAX_LENGTH = 8192
"""Pixels. No size, offset or advance is larger."""

_FIX = "export it again as a BMFont"
_OPENING = re.compile(rb"[\s\xef\xbb\xbf\xfe\xff]*(<|info\s|common\s|BMF)", re.IGNORECASE)
_PAIR = re.compile(r'(?<!\S)(\w{1,40})=(?:"([^"]*)"|(\S*))')
_CHANNELS = {4: 0, 2: 1, 1: 2, 8: 3}
"""From `chnl` to red, green, blue or alpha."""
_CODE_PAGES = dict(
    zip(
        ("easteurope", "russian", "ansi", "greek", "turkish", "hebrew", "arabic", "baltic"),
        (f"cp{number}" for number in range(1250, 1258)),
        strict=True,
    )
)


@dataclass(frozen=True, slots=True)
class _Character:
    page: ImageRef
    bounds: tuple[int, ...]
    offset: tuple[int, int]
    advance: float
    channel: int | None
    """Where its coverage is, in a font that packs four characters into one place."""


@dataclass(frozen=True, slots=True)
class FontFile:
    """What the file says. Its pages are joined to it later, since they can change on their own."""

    label: str
    em: float
    line_height: float
    base: float
    characters: dict[str, _Character]
    kerning: dict[tuple[str, str], float]
    names_channels: bool
    """Whether it says what its channels hold, as the tools that write pages with no alpha do."""

    def font(self, picture: Callable[[ImageRef], Picture]) -> BitmapFont:
        pages = {name: picture(name).pixels for name in {c.page for c in self.characters.values()}}
        masks = {name for name in pages if self.names_channels and _is_mask(pages[name])}
        glyphs = {}
        for char, entry in self.characters.items():
            x, y, width, height = entry.bounds
            pixels = pages[entry.page][y : y + height, x : x + width]
            if width and height and pixels.shape[:2] != (height, width):
                raise BadFileError(
                    f"{self.label}: character {char!r} lies outside {entry.page!r}; {_FIX}"
                )
            channel = 0 if entry.channel is None and entry.page in masks else entry.channel
            paint = partial(_glyph_pixels, pixels, channel)
            glyphs[char] = Glyph(*entry.offset, width, height, entry.advance, paint)
        return BitmapFont(self.em, self.line_height, self.base, glyphs, self.kerning)


def read_bmfont(source: Source) -> FontFile | None:
    """None if the file is of another kind. Its content decides."""
    path = source.assets.find(source.name, "font")
    source.label = f"font {str(path)!r}"
    if not (opening := _OPENING.match(_head(path).replace(b"\0", b""))):
        return None
    with reading(source.label, _FIX):
        if opening[1].upper() == b"BMF":
            source.depend_on(path)
            elements = binary_elements(read_bytes(path, "font", MAX_SHEET_BYTES), MAX_RECORDS)
        elif opening[1] == b"<":
            elements = xml_elements(source.text(path, "font"), MAX_RECORDS)
        else:
            elements = list(_lines(source.text(path, "font")))
        file = _font_file(elements, source)
    file.font(source.assets.get)
    return file


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(256)
    except OSError:
        return b""


def _lines(text: str) -> Iterator[Element]:
    if text.count("\n") > MAX_RECORDS:
        raise FormatError(f"it has more than {MAX_RECORDS:,} lines")
    for line in text.lstrip("\ufeff").split("\n"):
        if words := line.split(None, 1):
            pairs = _PAIR.findall(line[:4096])
            yield words[0].lower(), {key.lower(): quoted or bare for key, quoted, bare in pairs}


def _font_file(elements: list[Element], source: Source) -> FontFile:
    tagged: dict[str, list[dict[str, str]]] = {}
    for tag, record in elements:
        tagged.setdefault(tag, []).append(record)
    for tag in ("common", "char"):
        if tag not in tagged:
            raise FormatError(f'it has no "{tag}", so it is not a BMFont')
    if "distancefield" in tagged:
        raise FormatError("its pages hold distance fields, not pictures of letters")
    info, common = tagged.get("info", [{}])[0], tagged["common"][0]
    line_height = _length(common, "lineHeight", "common")
    # A negative size is that of the characters, and not of their cells. Either is the em here.
    em = abs(_length(info, "size", "info", 0)) or line_height
    if min(em, line_height) < 1:
        raise FormatError("its size and its line height must be 1 or more")
    files = {
        integer(page.get("id", "0"), "a page's id"): page.get("file")
        for page in tagged.get("page", [{}])
    }
    pages = find_pages(files, source)
    is_coded = info.get("unicode") == "0"
    code_page = _CODE_PAGES.get(info.get("charset", "").lower()) if is_coded else None

    def char(record: dict[str, str], key: str) -> str:
        """Empty for -1, the tool's picture of a missing character."""
        code = integer(record.get(key), f'a character\'s "{key}"', -1)
        if code_page and 0 <= code < 256:
            return bytes([code]).decode(code_page, "ignore")
        return chr(code) if 0 <= code <= 0x10FFFF else ""

    is_packed = common.get("packed") == "1"
    characters = {
        name: _character(record, f"character {name!r}", pages, is_packed)
        for record in tagged["char"]
        if (name := char(record, "id"))
    }
    if not characters:
        raise FormatError("it has no characters")
    pairs = (((char(k, "first"), char(k, "second")), k) for k in tagged.get("kerning", ()))
    kerning = {pair: _length(k, "amount", "a kerning pair") for pair, k in pairs if all(pair)}
    base = _length(common, "base", "common", line_height)
    return FontFile(source.label, em, line_height, base, characters, kerning, "alphachnl" in common)


def _character(
    record: dict[str, str], what: str, pages: dict[int, ImageRef], is_packed: bool
) -> _Character:
    page = integer(record.get("page", "0"), f'"page" of {what}')
    if page not in pages:
        raise FormatError(f"{what} is on page {page}, which it does not list")
    bounds = (
        integer(record.get(key), f'"{key}" of {what}') for key in ("x", "y", "width", "height")
    )
    channel = integer(record.get("chnl", "15"), f'"chnl" of {what}') if is_packed else 15
    return _Character(
        pages[page],
        tuple(bounds),
        (round(_length(record, "xoffset", what, 0)), round(_length(record, "yoffset", what, 0))),
        _length(record, "xadvance", what),
        _CHANNELS.get(channel),
    )


def _length(record: dict[str, str], key: str, what: str, default: float | None = None) -> float:
    if default is not None and key.lower() not in record:
        return default
    value = decimal(record.get(key.lower()), f'"{key}" of {what}')
    if abs(value) > MAX_LENGTH:
        raise FormatError(f'"{key}" of {what} is past the limit of {MAX_LENGTH:,} pixels')
    return value


def _is_mask(page: Pixels) -> bool:
    """Whether it is grey with no alpha, so that its brightness is its coverage."""
    return bool(np.ptp(page[..., 3]) == 0 and (page[..., :2] == page[..., 1:3]).all())


def _glyph_pixels(pixels: Pixels, channel: int | None) -> Pixels:
    if channel is None:
        return pixels
    white = np.full_like(pixels, 255)
    white[..., 3] = pixels[..., channel]
    return white
