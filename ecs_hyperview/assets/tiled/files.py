"""Parses the files that make up one Tiled map."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.node import Node, quote
from ecs_hyperview.assets.text import parse_json
from ecs_hyperview.assets.tiled.model import Art
from ecs_hyperview.assets.tiled.properties import PropertyReader
from ecs_hyperview.assets.tiled.tmx import parse_tmx
from ecs_hyperview.errors import BadFileError


class Files(MapFiles):
    """A map with its tilesets, templates and images."""

    def __init__(self, assets: Assets, budget: limits.Budget, file: Path) -> None:
        super().__init__(assets, budget)
        self._open: list[Path] = []
        self.properties = PropertyReader(self._project(file), budget)

    @contextmanager
    def open(self, file: Path, kind: str) -> Iterator[Node]:
        """Yields the root of a map, tileset or template, which may not lead back to itself."""
        if file in self._open:
            cycle = " -> ".join(each.name for each in (*self._open[self._open.index(file) :], file))
            raise BadFileError(f"{file}: files refer to each other in a cycle ({cycle}); break it")
        if len(self._open) >= limits.MAX_NESTING:
            raise BadFileError(
                f"{file}: files lead to one another past the limit of {limits.MAX_NESTING} levels"
            )
        root = self._parse(file, kind)
        self._open.append(file)
        yield root
        self._open.pop()

    def image(self, node: Node, decode: bool = True) -> Art | None:
        """Returns the whole image of a tileset, tile or image layer, if it has one.

        Without `decode`, a size that the record states is taken on trust.
        """
        if "imagedata" in node:
            raise node.error("its image is embedded in the file; keep it in a file of its own")
        if not node.text("image"):
            return None
        name = self.image_name(node, "image")
        size = (0, 0) if decode else (node.integer("imagewidth"), node.integer("imageheight"))
        size = size if all(size) else self.image_size(name)
        return Art(name, 0, 0, *size, node.color("transparentcolor"))

    def _project(self, file: Path) -> Node | None:
        """Returns the nearest project above a map. One outside the assets would not be shipped."""
        for folder in file.parents:
            if projects := sorted(folder.glob("[!.]*.tiled-project")):
                self._found[file, projects[0].name] = projects[0]
                return self._parse(projects[0], "project")
            if not any(folder.parent.is_relative_to(each) for each in self.assets.folders):
                break
        return None

    def _parse(self, file: Path, kind: str) -> Node:
        text = self.text(file, kind)
        if text.startswith("<"):
            fields = parse_tmx(text, file, self.budget)
        elif text.startswith("{"):
            self.budget.spend(limits.ELEMENTS, text.count("{") + text.count("["))
            fields = parse_json(text, f"{kind} {str(file)!r}")
        else:
            raise BadFileError(
                f"{file}: not a Tiled {kind}; save it from Tiled as TMX (XML) or JSON"
            )
        if fields.get("type", kind) != kind:
            raise BadFileError(f"{file}: it holds a {quote(fields['type'])}, not a Tiled {kind}")
        return Node(fields, file, kind)
