"""Reads AngelCode's BMFont, as text, XML or binary, which all have the same tags."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np
from msgspec import Meta, Struct

from ecs_hyperview.assets.fonts.binary import binary_elements
from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont, Glyph
from ecs_hyperview.assets.fonts.pages import find_pages
from ecs_hyperview.assets.parsing import FormatError, Tagged, reading, xml_elements
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.assets.schema import Count, Integer, checked
from ecs_hyperview.assets.source import Source
from ecs_hyperview.assets.text import decode_text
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


_Length: TypeAlias = Annotated[float, Meta(ge=-MAX_LENGTH, le=MAX_LENGTH)]


class _Metrics(Struct):
    lineheight: Annotated[float, Meta(ge=1, le=MAX_LENGTH)]
    size: _Length = 0
    base: _Length | None = None


class _Character(Struct):
    id: Integer
    x: Count
    y: Count
    width: Count
    height: Count
    xadvance: _Length
    xoffset: _Length = 0
    yoffset: _Length = 0
    page: Count = 0
    chnl: Count = 15


class _Kerning(Struct):
    first: Integer
    second: Integer
    amount: _Length


@dataclass(frozen=True, slots=True)
class FontFile:
    """What the file says. Its pages are joined to it later, since they can change on their own."""

    label: str
    em: float
    line_height: float
    base: float
    pages: dict[int, ImageRef]
    characters: dict[str, _Character]
    kerning: dict[tuple[str, str], float]
    is_packed: bool
    """Whether four characters share a place, each in one channel."""
    names_channels: bool
    """Whether it says what its channels hold, as the tools that write pages with no alpha do."""

    def font(self, picture: Callable[[ImageRef], Picture]) -> BitmapFont:
        used = {entry.page for entry in self.characters.values()}
        pages = {number: picture(self.pages[number]).pixels for number in used}
        masks = {name for name in pages if self.names_channels and _is_mask(pages[name])}
        glyphs = {}
        for char, entry in self.characters.items():
            x, y, width, height = entry.x, entry.y, entry.width, entry.height
            pixels = pages[entry.page][y : y + height, x : x + width]
            if width and height and pixels.shape[:2] != (height, width):
                page = self.pages[entry.page]
                raise BadFileError(f"{self.label}: {char!r} lies outside {page!r}; {_FIX}")
            channel = _CHANNELS.get(entry.chnl) if self.is_packed else None
            channel = 0 if channel is None and entry.page in masks else channel
            offset = round(entry.xoffset), round(entry.yoffset)
            paint = partial(_glyph_pixels, pixels, channel)
            glyphs[char] = Glyph(*offset, width, height, entry.xadvance, paint)
        return BitmapFont(self.em, self.line_height, self.base, glyphs, self.kerning)


def read_bmfont(source: Source) -> FontFile | None:
    """None if the file is of another kind. Its content decides."""
    path = source.assets.find(source.name, "font")
    source.label = f"font {str(path)!r}"
    if not (opening := _OPENING.match(_head(path).replace(b"\0", b""))):
        return None
    with reading(source.label, _FIX):
        data = source.read(path, "font")
        if opening[1].upper() == b"BMF":
            elements = binary_elements(data, MAX_RECORDS)
        elif opening[1] == b"<":
            elements = xml_elements(data, MAX_RECORDS)
        else:
            elements = list(_lines(decode_text(data, source.label)))
        file = _font_file(elements, source)
    file.font(source.assets.get)
    return file


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(256)
    except OSError:
        return b""


def _lines(text: str) -> Iterator[Tagged]:
    if text.count("\n") > MAX_RECORDS:
        raise FormatError(f"it has more than {MAX_RECORDS:,} lines")
    for line in text.split("\n"):
        if words := line.split(None, 1):
            pairs = _PAIR.findall(line[:4096])
            yield words[0].lower(), {key.lower(): quoted or bare for key, quoted, bare in pairs}


def _font_file(elements: list[Tagged], source: Source) -> FontFile:
    tagged: dict[str, list[dict[str, str]]] = {}
    for tag, record in elements:
        tagged.setdefault(tag, []).append(record)
    for tag in ("common", "char"):
        if tag not in tagged:
            raise FormatError(f'it has no "{tag}", so it is not a BMFont')
    if "distancefield" in tagged:
        raise FormatError("its pages hold distance fields, not pictures of letters")
    info, common = tagged.get("info", [{}])[0], tagged["common"][0]
    metrics = checked(info | common, _Metrics, "info and common")
    line_height, base = metrics.lineheight, metrics.base
    # A negative size is that of the characters, and not of their cells. Either is the em here.
    em = max(abs(metrics.size) or line_height, 1)
    listed = tagged.get("page", [{}])
    files = {checked(it.get("id", 0), int, "a page's id"): it.get("file") for it in listed}
    pages = find_pages(files, source)
    is_coded = info.get("unicode") == "0"
    code_page = _CODE_PAGES.get(info.get("charset", "").lower()) if is_coded else None

    def char(code: int) -> str:
        """Empty for -1, the tool's picture of a missing character."""
        if code_page and 0 <= code < 256:
            return bytes([code]).decode(code_page, "ignore")
        return chr(code) if 0 <= code <= 0x10FFFF else ""

    entries = (checked(it, _Character, f"char {it.get('id')!r:.20}") for it in tagged["char"])
    characters = {name: entry for entry in entries if (name := char(entry.id))}
    if not characters:
        raise FormatError("it has no characters")
    if lost := {entry.page for entry in characters.values()} - pages.keys():
        raise FormatError(f"a character is on page {min(lost)}, which it does not list")
    pairs = checked(tagged.get("kerning", []), list[_Kerning], "kernings")
    kerning = {pair: it.amount for it in pairs if all(pair := (char(it.first), char(it.second)))}
    base, flags = (
        line_height if base is None else base,
        (common.get("packed") == "1", "alphachnl" in common),
    )
    return FontFile(source.label, em, line_height, base, pages, characters, kerning, *flags)


def _is_mask(page: Pixels) -> bool:
    """Whether it is grey with no alpha, so that its brightness is its coverage."""
    return bool(np.ptp(page[..., 3]) == 0 and (page[..., :2] == page[..., 1:3]).all())


def _glyph_pixels(pixels: Pixels, channel: int | None) -> Pixels:
    if channel is None:
        return pixels
    white = np.full_like(pixels, 255)
    white[..., 3] = pixels[..., channel]
    return white
