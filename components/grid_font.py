"""A font that is cut from a picture."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike, fspath
from typing import Any

from ecs_hyperview.components.paint import Paint, rgba
from ecs_hyperview.components.picture import ImageRef, MadePicture
from ecs_hyperview.components.rules import is_whole

ASCII = "".join(map(chr, range(32, 127)))
MAX_GRID_CHARACTERS = 65_536


@dataclass(frozen=True, slots=True)
class GridFont:
    """A Text's `font`, cut from a picture whose cells each hold one character."""

    image: ImageRef
    """The picture of the grid."""
    size: int | tuple[int, int]
    """A cell's width and height in pixels, or one number for both."""
    characters: str | None = None
    """What the cells hold, row by row. A newline ends a row. None is ASCII from the space on."""
    _: KW_ONLY
    margin: int = 0
    """The pixels before the first cell."""
    spacing: int = 0
    """The pixels between cells."""
    gap: int | None = None
    """Gives each letter its own width, and this many pixels after it. None keeps the cell's."""
    color_key: Paint | None = None
    """A colour that becomes transparent, for a picture with no alpha."""

    def __post_init__(self) -> None:
        size: Any = self.size
        cell = tuple(size) if isinstance(size, tuple | list) else (size, size)
        if len(cell) != 2 or not all(is_whole(side) and side >= 1 for side in cell):
            raise ValueError(
                f"GridFont size must be one or two whole numbers above 0, not {size!r}"
            )
        for name in ("margin", "spacing", "gap"):
            value = getattr(self, name)
            if not ((name == "gap" and value is None) or (is_whole(value) and 0 <= value <= 8192)):
                raise ValueError(f"GridFont {name} must be a whole number to 8192, not {value!r}")
        image = fspath(self.image) if isinstance(self.image, PathLike) else self.image
        if not isinstance(image, str | MadePicture):
            raise ValueError(f"GridFont image must be a file name or a made picture, not {image!r}")
        text = ASCII if self.characters is None else self.characters
        if not (isinstance(text, str) and text.strip("\n") and len(text) <= MAX_GRID_CHARACTERS):
            raise ValueError(f"GridFont characters must be a string of 1 to {MAX_GRID_CHARACTERS}")
        key = None if self.color_key is None else rgba(self.color_key)[:3]
        settled = {"image": image, "size": tuple(map(int, cell)), "color_key": key}
        for name, value in settled.items():
            object.__setattr__(self, name, value)
