"""The kinds of value that both editors write."""

import os
from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec import Meta

Color: TypeAlias = tuple[int, int, int, int]
"""Red, green, blue and alpha, 0 to 255."""
HexColor: TypeAlias = Annotated[str, Meta(pattern=r"^(#?([0-9a-fA-F]{2}){3,4})?\Z")]
"""#RRGGBB or #AARRGGBB, or empty if it is not set."""


def to_color(text: HexColor) -> Color | None:
    if not text:
        return None
    alpha, red, green, blue = bytes.fromhex(text.lstrip("#").rjust(8, "f"))
    return red, green, blue, alpha


def to_path(name: str, beside: Path) -> Path | None:
    return Path(os.path.normpath(beside.parent / name.replace("\\", "/"))) if name else None
