"""Which entities were made for a level, and for what."""

from bisect import insort
from collections import defaultdict
from functools import cached_property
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


GONE = Member(-1)
"""Among the edits, a wall that the level was loaded with and has no more."""


class Members:
    """A level's entities, whether or not they are still alive.

    A save holds those that it was loaded with, and the edits since, so an edit is cheap to save.
    """

    def __init__(self, loaded: dict[int, Member] | None = None) -> None:
        self.loaded: dict[int, Member] = loaded or {}
        self.edits: dict[int, Member] = {}
        self.all: dict[int, Member] = {}
        self.walls: dict[tuple[int, Site], list[int]] = defaultdict(list)
        """By layer and site, in the order of their ids."""
        self.things: dict[int, int] = {}
        self.layers: dict[int, int] = {}
        self._packed_edits: str | None = None
        for entity, member in self.loaded.items():
            self._enter(entity, member)

    @staticmethod
    def pack(members: dict[int, Member]) -> str:
        """As text, for a save."""
        rows = [(entity, layer, thing, *site) for entity, (layer, thing, site) in members.items()]
        return compress(np.array(sorted(rows), "<i8").tobytes())

    @staticmethod
    def unpack(text: str) -> dict[int, Member]:
        rows = np.frombuffer(decompress(text), "<i8").reshape(-1, 6).tolist()
        return {entity: Member(layer, thing, Site(*site)) for entity, layer, thing, *site in rows}

    @cached_property
    def packed_loaded(self) -> str:
        return self.pack(self.loaded)

    @property
    def packed_edits(self) -> str:
        self._packed_edits = self._packed_edits or self.pack(self.edits)
        return self._packed_edits

    def add(self, entity: int, member: Member) -> None:
        self._enter(entity, member)
        self.edits[entity], self._packed_edits = member, None

    def load_walls(self, entities: list[int], member: Member) -> None:
        """Adds all the walls of one site, while the level is being loaded."""
        self.all |= dict.fromkeys(entities, member)
        self.walls[member.layer, member.site] = entities

    def finish_loading(self) -> None:
        self.loaded, self.edits = self.all.copy(), {}

    def remove_wall(self, entity: int) -> None:
        self._leave(entity)
        self.edits[entity], self._packed_edits = GONE, None
        if entity not in self.loaded:
            del self.edits[entity]

    def follow(self, edits: dict[int, Member]) -> None:
        """Takes these edits in place of its own."""
        if edits == self.edits:
            return
        changed = sorted({entity for entity, _ in self.edits.items() ^ edits.items()})
        for entity in filter(self.all.__contains__, changed):
            self._leave(entity)
        for entity in changed:
            if (member := edits.get(entity) or self.loaded.get(entity, GONE)) != GONE:
                self._enter(entity, member)
        self.edits, self._packed_edits = dict(edits), None

    def _enter(self, entity: int, member: Member) -> None:
        self.all[entity] = member
        if member.site.group:
            insort(self.walls[member.layer, member.site], entity)
        elif member.thing >= 0:
            self.things[member.thing] = entity
        else:
            self.layers[member.layer] = entity

    def _leave(self, entity: int) -> None:
        member = self.all.pop(entity)
        if member.site.group:
            self.walls[member.layer, member.site].remove(entity)
        elif member.thing >= 0:
            self.things.pop(member.thing, None)
        else:
            self.layers.pop(member.layer, None)
