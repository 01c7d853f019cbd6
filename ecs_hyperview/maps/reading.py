"""Reads a map in whichever format it is."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.text import read_text
from ecs_hyperview.maps import limits
from ecs_hyperview.maps.ldtk.reader import read_ldtk
from ecs_hyperview.maps.model import Plan
from ecs_hyperview.maps.tiled.convert import to_plan
from ecs_hyperview.maps.tiled.reader import read_map

Solid: TypeAlias = str | int | Iterable[str | int] | None

_LDTK = re.compile(r'"(jsonVersion|layerInstances)"\s*:')
_TILED = re.compile(r'"orientation"\s*:')


def read_plan(
    file: Path, assets: Assets, solid: Solid, z: float, level: str | None
) -> tuple[Plan, tuple[Path, ...]]:
    """Returns a level, and the other files that it was read from."""
    names = None if solid is None else [solid] if isinstance(solid, str | int) else list(solid)
    text = read_text(file, "map", limits.BYTES.most).lstrip("\ufeff \t\n")
    # An artist's own field may have the name of either editor's key, so the suffix counts too.
    may_be_ldtk = file.suffix.lower() == ".ldtk" or not _TILED.search(text)
    if not text.startswith("<") and may_be_ldtk and _LDTK.search(text):
        return read_ldtk(file, assets, names, z, level)
    tiled = read_map(file, assets)
    if level is not None:
        raise ValueError(f"{file} is a Tiled map, which is one level; leave out level={level!r}")
    return to_plan(tiled, None if names is None else list(map(str, names)), z), tiled.parts
