"""Opens an Aseprite file, and words what is wrong with one."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ecs_hyperview.assets.parsing import reading
from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.assets.text import read_bytes

if TYPE_CHECKING:
    from ecs_hyperview.assets.aseprite.sprite import Sprite

FIX = "check it in Aseprite, and save it again"

_MAGIC, _FRAME_MAGIC = b"\xe0\xa5", b"\xfa\xf1"


def read_sprite(path: Path) -> "Sprite | None":
    """None if the file is of another kind, or cannot be opened."""
    try:
        with path.open("rb") as file:
            head = file.read(134)
    except OSError:
        return None
    # Two bytes alone could be a part of another format's length or size.
    named = path.suffix.lower() in (".ase", ".aseprite")
    if head[4:6] != _MAGIC or not (named or head[132:] == _FRAME_MAGIC):
        return None
    from ecs_hyperview.assets.aseprite.chunks import parse_sprite  # On first use.

    with reading(f"image {str(path)!r}", FIX):
        return parse_sprite(read_bytes(path, "image"))


def draw_sprite(
    sprite: "Sprite", frames: Iterable[int], label: str, layers: Collection[str] = ()
) -> list[Pixels]:
    """Those frames, with the layers of those paths, or else with all that are visible."""
    from ecs_hyperview.assets.aseprite.drawing import Flattener  # On first use.

    with reading(label, FIX):
        return list(map(Flattener(sprite, layers).frame, frames))
