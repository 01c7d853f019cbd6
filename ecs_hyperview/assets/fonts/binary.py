"""Turns BMFont's binary form, version 3, into the tags and attributes of its text form."""

import struct
from collections.abc import Iterator
from itertools import islice

from ecs_hyperview.assets.parsing import FormatError, Tagged
from ecs_hyperview.assets.text import decode_text

_INFO, _COMMON, _PAGES, _CHARS, _KERNINGS = range(1, 6)
_RECORDS = {
    _CHARS: ("char", "<i4H3h2B", "id x y width height xoffset yoffset xadvance page chnl"),
    _KERNINGS: ("kerning", "<2ih", "first second amount"),
}
_CHARSETS = {
    0: "ansi",
    161: "greek",
    162: "turkish",
    177: "hebrew",
    178: "arabic",
    186: "baltic",
    204: "russian",
    238: "easteurope",
}
"""By Windows' numbers for them."""
# AngelCode numbers a byte's bits from the top, and some other writers from the bottom.
_UNICODE, _PACKED = 0x40 | 0x02, 0x01 | 0x80


def binary_elements(data: bytes, most: int) -> list[Tagged]:
    if data[3:4] != b"\3":
        raise FormatError("its binary form is not version 3")
    try:
        elements = list(islice(_elements(data), most + 1))
    except struct.error:
        raise FormatError("one of its blocks is cut short") from None
    if len(elements) > most:
        raise FormatError(f"it has more than {most:,} characters and kerning pairs")
    return elements


def _elements(data: bytes) -> Iterator[Tagged]:
    at = 4
    while at < len(data) and data[at]:
        kind, size = struct.unpack_from("<BI", data, at)
        (block,) = struct.unpack_from(f"{size}s", data, at + 5)
        at += 5 + size
        if kind == _INFO:
            em, flags, charset = struct.unpack_from("<hBB", block)
            coding = {"unicode": _flag(flags & _UNICODE), "charset": _CHARSETS.get(charset, "")}
            yield "info", {"size": str(em), **coding}
        elif kind == _COMMON:
            line_height, base, flags, alpha = struct.unpack_from("<2H6x2B", block)
            channels = {"packed": _flag(flags & _PACKED), "alphachnl": str(alpha)}
            yield "common", {"lineheight": str(line_height), "base": str(base), **channels}
        elif kind == _PAGES:
            for number, name in enumerate(filter(None, block.split(b"\0"))):
                yield "page", {"id": str(number), "file": decode_text(name, "a font's page")}
        elif kind in _RECORDS:
            tag, layout, names = _RECORDS[kind]
            for values in struct.iter_unpack(layout, block):
                yield tag, dict(zip(names.split(), map(str, values), strict=True))
        else:
            yield "unknown", {}


def _flag(bits: int) -> str:
    return "1" if bits else "0"
