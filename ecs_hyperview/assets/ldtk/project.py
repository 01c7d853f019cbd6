"""An LDtk project: its definitions, and where its levels are."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.ldtk.schema import (
    LdtkLayer,
    LdtkLevel,
    LdtkProject,
    LdtkWorld,
)
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.parsing import FormatError, reading
from ecs_hyperview.assets.schema import checked
from ecs_hyperview.assets.text import decode_json

_IN_A_ROW = {"LinearHorizontal": ("w", "e"), "LinearVertical": ("n", "s")}
"""Layouts for which LDtk lists no neighbours, with the ways to the level before and after."""
_NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True, eq=False)
class Listing:
    """A level as its project lists it."""

    level: LdtkLevel
    world: LdtkWorld
    identifier: str
    full_name: str
    """World/Level."""


class Project:
    def __init__(self, file: Path, files: MapFiles) -> None:
        self.file, self._files = file, files
        fields = self._parse(file, "project")
        if "defs" not in fields and "layerInstances" in fields:
            raise FormatError(
                "it is one level of an LDtk project, and lacks the tilesets; load the "
                f".ldtk file with level={fields.get('identifier')!r:.60}"
            )
        if not str(version := fields.get("jsonVersion")).startswith("1."):
            raise FormatError(f"its jsonVersion is {version!r:.60}; save it from LDtk 1.0 or later")
        self.root = checked(fields, LdtkProject)
        self._listings = [
            Listing(level, world, level.identifier, f"{world.identifier}/{level.identifier}")
            for world in self.root.worlds or [self.root]
            for level in world.levels
        ]
        if not self._listings:
            raise FormatError("it has no levels")
        self._by_iid = {each.level.iid: each for each in self._listings}
        self._firsts = {each.identifier: each for each in reversed(self._listings)}

    def find(self, name: str | None) -> Listing:
        """Returns the first level, or the first with an identifier, a World/Level or an iid."""
        for each in self._listings:
            if name in (None, each.identifier, each.full_name, each.level.iid):
                return each
        names = list(map(self._name, self._listings))
        alike = nearest(str(name), names)
        advice = f"it has {', '.join(map(repr, names[:_NAMES_SHOWN]))}"
        advice = f"did you mean {alike!r}?" if alike else advice
        raise ValueError(f"{self.file} has no level {name!r}; {advice}")

    def open(self, listing: Listing) -> tuple[LdtkLevel, list[LdtkLayer]]:
        """Returns all of a level, which may be in a file of its own, and its layers."""
        level, file = listing.level, self.file
        if level.layer_instances is None:
            file = self._files.find(level.external_rel_path or "", file, "level file")
        with reading(f"{file}: level {listing.identifier!r:.60}"):
            if level.layer_instances is None:
                level = checked(self._parse(file, "level"), LdtkLevel)
            if level.iid != listing.level.iid:
                raise FormatError("it is not in this file; save the project again from LDtk")
            return level, checked(level.layer_instances, list[LdtkLayer], "layerInstances")

    def name_of(self, iid: str) -> str | None:
        """Returns what `find` takes for a level, if there is one with this iid."""
        return self._name(self._by_iid[iid]) if iid in self._by_iid else None

    def neighbours(self, listing: Listing) -> tuple[tuple[str, str], ...]:
        """Returns the direction and name of each level that touches this one."""
        if ways := _IN_A_ROW.get(listing.world.world_layout or ""):
            row = [each for each in self._listings if each.world is listing.world]
            places = zip(ways, (row.index(listing) - 1, row.index(listing) + 1), strict=True)
            return tuple((way, self._name(row[at])) for way, at in places if 0 <= at < len(row))
        found = ((each.dir, self.name_of(each.level_iid)) for each in listing.level.neighbours)
        return tuple((way, name) for way, name in found if name is not None)

    def position(self, listing: Listing) -> tuple[float, float] | None:
        """Returns a level's top left in its world, unless the levels are only in a row."""
        if listing.world.world_layout in _IN_A_ROW:
            return None
        return listing.level.world_x, listing.level.world_y

    def _name(self, listing: Listing) -> str:
        is_first = self._firsts[listing.identifier] is listing
        return listing.identifier if is_first else listing.full_name

    def _parse(self, file: Path, role: str) -> dict[str, Any]:
        data = self._files.read(file, f"LDtk {role}")
        self._files.budget.spend(limits.LDTK_RECORDS, data.count(b"{") + data.count(b"["))
        return checked(decode_json(data, f"LDtk {role} {str(file)!r}"), dict)
