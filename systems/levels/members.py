"""Which entities were made for a level, and for what."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ecs_hyperview.systems.levels.saving.packing import compress, decompress
from ecs_hyperview.systems.levels.walls.merging import Site

_NOWHERE = Site(0, 0, 0)


class Member(NamedTuple):
    """What an entity stands for: an object, a wall of tiles, or else a whole layer."""

    layer: int
    thing: int = -1
    """A place among the level's objects."""
    site: Site = _NOWHERE


class Members:
    """A level's entities, whether or not they are still alive."""

    def __init__(self, packed: str | None = None) -> None:
        self.all: dict[int, Member] = {}
        """In the order of their ids."""
        self.walls: dict[tuple[int, Site], list[int]] = defaultdict(list)
        """By layer and site."""
        self.things: dict[int, int] = {}
        self.layers: dict[int, int] = {}
        if packed is not None:
            rows = np.frombuffer(decompress(packed), "<i8").reshape(-1, 6).tolist()
            for entity, layer, thing, *site in rows:
                self.add(entity, Member(layer, thing, Site(*site)))
        self._packed = packed

    @property
    def packed(self) -> str:
        """As text, for a save."""
        if self._packed is None:
            rows = [
                (entity, layer, thing, *site) for entity, (layer, thing, site) in self.all.items()
            ]
            self._packed = compress(np.array(rows, "<i8").tobytes())
        return self._packed

    def add(self, entity: int, member: Member) -> None:
        self.all[entity], self._packed = member, None
        if member.site.group:
            self.walls[member.layer, member.site].append(entity)
        elif member.thing >= 0:
            self.things[member.thing] = entity
        else:
            self.layers[member.layer] = entity

    def remove_wall(self, entity: int) -> None:
        member, self._packed = self.all.pop(entity), None
        self.walls[member.layer, member.site].remove(entity)
