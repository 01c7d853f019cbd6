"""Finds and parses the files that make up one map."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ecs_hyperview.assets.finding import find_file
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.text import parse_json, read_text
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError
from ecs_hyperview.maps import limits
from ecs_hyperview.maps.tiled.model import Art
from ecs_hyperview.maps.tiled.node import Node, quote
from ecs_hyperview.maps.tiled.tmx import parse_tmx

_LONGEST_PATH = 4096


class Files:
    """The files of one map. Each names the next relative to itself."""

    def __init__(self, assets: Assets, budget: limits.Budget) -> None:
        self._assets = assets
        self._budget = budget
        self._open: list[Path] = []
        self._found: dict[tuple[Path, str], Path] = {}
        self._names: dict[Path, str] = {}

    @property
    def found(self) -> tuple[Path, ...]:
        """Each file that `find` has returned."""
        return tuple(dict.fromkeys(self._found.values()))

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

    def find(self, node: Node, key: str) -> Path:
        """Returns the file that a field names."""
        name = node.text(key)
        if not name or len(name) > _LONGEST_PATH or "\0" in name:
            raise node.wrong(key, "the name of a file")
        if (node.file, name) not in self._found:
            kind = node.role if key == "source" else key
            try:
                self._found[node.file, name] = find_file(name, [node.file.parent], kind)
            except (MissingFileError, BadFileError) as error:
                raise type(error)(f"{node.file}: {error}") from None
        return self._found[node.file, name]

    def image(self, node: Node, decode: bool = True) -> Art | None:
        """Returns the whole image of a tileset, tile or image layer, if it has one.

        Without `decode`, a size that the record states is taken on trust.
        """
        if "imagedata" in node:
            raise node.error("its image is embedded in the file; keep it in a file of its own")
        if not node.text("image"):
            return None
        file = self.find(node, "image")
        if file not in self._names:
            self._names[file] = self._portable_name(file)
        size = (0, 0) if decode else (node.integer("imagewidth"), node.integer("imageheight"))
        if not all(size):
            picture = self._assets.get(self._names[file])
            size = round(picture.width), round(picture.height)
        return Art(self._names[file], 0, 0, *size, node.color("transparentcolor"))

    def _portable_name(self, file: Path) -> str:
        """Names a file from the assets folder, so that a saved game loads on another machine."""
        for folder in self._assets.folders:
            with suppress(ValueError, HyperViewError):
                name = Path(os.path.relpath(file, folder)).as_posix()
                if self._assets.find(name) == file and name not in self._assets.added:
                    return name
        return str(file)

    def _parse(self, file: Path, kind: str) -> Node:
        text = read_text(file, kind, limits.BYTES.most).lstrip("\ufeff \t\n")
        self._budget.spend(limits.BYTES, len(text))
        if text.startswith("<"):
            fields = parse_tmx(text, file, self._budget)
        elif text.startswith("{"):
            self._budget.spend(limits.ELEMENTS, text.count("{") + text.count("["))
            fields = parse_json(text, f"{kind} {str(file)!r}")
        else:
            raise BadFileError(
                f"{file}: not a Tiled {kind}; save it from Tiled as TMX (XML) or JSON"
            )
        if fields.get("type", kind) != kind:
            raise BadFileError(f"{file}: it holds a {quote(fields['type'])}, not a Tiled {kind}")
        return Node(fields, file, kind)
