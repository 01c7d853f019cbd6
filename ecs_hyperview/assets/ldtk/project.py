"""An LDtk project: its definitions, and where its levels are."""

from dataclasses import dataclass
from pathlib import Path

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.node import Node, quote
from ecs_hyperview.assets.text import parse_json
from ecs_hyperview.errors import BadFileError

_IN_A_ROW = {"LinearHorizontal": ("w", "e"), "LinearVertical": ("n", "s")}
"""Layouts for which LDtk lists no neighbours, with the ways to the level before and after."""
_NAMES_SHOWN = 20


@dataclass(frozen=True, slots=True, eq=False)
class Listing:
    """A level as its project lists it."""

    node: Node
    world: Node
    identifier: str
    full_name: str
    """World/Level."""


class Project:
    def __init__(self, file: Path, files: MapFiles) -> None:
        self._files = files
        self.root = root = self._parse(file, "project")
        if "defs" not in root and "layerInstances" in root.fields:
            raise BadFileError(
                f"{file}: it is one level of an LDtk project, and lacks the tilesets; load the "
                f".ldtk file with level={quote(root.text('identifier'))}"
            )
        if not root.text("jsonVersion", None).startswith("1."):
            raise root.wrong("jsonVersion", "1.0 or a later 1.x; save it from such an LDtk")
        self._listings = [
            Listing(node, world, name, f"{world.text('identifier', 'World')}/{name}")
            for world in list(root.children("worlds", "world")) or [root]
            for node in world.children("levels", "level")
            for name in [node.text("identifier", None)]
        ]
        if not self._listings:
            raise root.error("it has no levels")
        self._by_iid = {each.node.text("iid"): each for each in self._listings}
        self._firsts = {each.identifier: each for each in reversed(self._listings)}

    def definitions(self, kind: str, role: str) -> dict[int, Node]:
        """Returns the definitions of layers, entities or tilesets, by uid."""
        return {it.integer("uid", None): it for it in self.root.child("defs").children(kind, role)}

    def find(self, name: str | None) -> Listing:
        """Returns the first level, or the first with an identifier, a World/Level or an iid."""
        for each in self._listings:
            if name in (None, each.identifier, each.full_name, each.node.text("iid")):
                return each
        names = list(map(self._name, self._listings))
        alike = nearest(str(name), names)
        advice = f"it has {', '.join(map(quote, names[:_NAMES_SHOWN]))}"
        advice = f"did you mean {alike!r}?" if alike else advice
        raise ValueError(f"{self.root.file} has no level {name!r}; {advice}")

    def open(self, listing: Listing) -> Node:
        """Returns all of a level, which may be in a file of its own."""
        if "layerInstances" in listing.node:
            return listing.node
        file = self._files.find(listing.node, "externalRelPath", "level file")
        found = self._parse(file, "level")
        if found.text("iid") != listing.node.text("iid") or "layerInstances" not in found:
            raise found.error(f"it is not {listing.identifier}; save the project again from LDtk")
        # The paths in it start from the project's folder, not from its own.
        return Node(found.fields, self.root.file, "level")

    def name_of(self, iid: str) -> str | None:
        """Returns what `find` takes for a level, if there is one with this iid."""
        return self._name(self._by_iid[iid]) if iid in self._by_iid else None

    def neighbours(self, listing: Listing) -> tuple[tuple[str, str], ...]:
        """Returns the direction and name of each level that touches this one."""
        if ways := _IN_A_ROW.get(listing.world.text("worldLayout")):
            row = [each for each in self._listings if each.world is listing.world]
            places = zip(ways, (row.index(listing) - 1, row.index(listing) + 1), strict=True)
            return tuple((way, self._name(row[at])) for way, at in places if 0 <= at < len(row))
        nodes = listing.node.children("__neighbours", "neighbour")
        found = ((each.text("dir", None), self.name_of(each.text("levelIid"))) for each in nodes)
        return tuple((way, name) for way, name in found if name is not None)

    def position(self, listing: Listing) -> tuple[float, float] | None:
        """Returns a level's top left in its world, unless the levels are only in a row."""
        if listing.world.text("worldLayout") in _IN_A_ROW:
            return None
        return listing.node.number("worldX"), listing.node.number("worldY")

    def _name(self, listing: Listing) -> str:
        is_first = self._firsts[listing.identifier] is listing
        return listing.identifier if is_first else listing.full_name

    def _parse(self, file: Path, role: str) -> Node:
        text = self._files.text(file, f"LDtk {role}")
        self._files.budget.spend(limits.LDTK_RECORDS, text.count("{") + text.count("["))
        fields = parse_json(text, f"LDtk {role} {str(file)!r}")
        if not isinstance(fields, dict):
            raise BadFileError(f"{file}: not an LDtk {role}")
        return Node(fields, file, role)
