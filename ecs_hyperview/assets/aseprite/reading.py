"""Opens an Aseprite file, and words what is wrong with one."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ecs_hyperview.assets.aseprite.chunks import parse_sprite
from ecs_hyperview.assets.aseprite.drawing import Flattener
from ecs_hyperview.assets.aseprite.sprite import Sprite
from ecs_hyperview.assets.parsing import reading
from ecs_hyperview.assets.picture import Pixels
from ecs_hyperview.assets.text import read_bytes

FIX = "check it in Aseprite, and save it again"

_MAGIC, _FRAME_MAGIC = b"\xe0\xa5", b"\xfa\xf1"


def read_sprite(path: Path) -> Sprite | None:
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
    with reading(f"image {str(path)!r}", FIX):
        return parse_sprite(read_bytes(path, "image"))


def draw_sprite(
    sprite: Sprite, frames: Iterable[int], label: str, layers: Collection[str] = ()
) -> list[Pixels]:
    """Those frames, with the layers of those paths, or else with all that are visible."""
    with reading(label, FIX):
        return list(map(Flattener(sprite, layers).frame, frames))
