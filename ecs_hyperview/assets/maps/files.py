"""Finds and reads the files that make up one map."""

import os
from contextlib import suppress
from pathlib import Path

from ecs_hyperview.assets.finding import find_file, name_beside
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.node import Node
from ecs_hyperview.assets.text import read_text
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError

_LONGEST_PATH = 4096


class MapFiles:
    """The files of one map. Each names the next relative to itself."""

    def __init__(self, assets: Assets, budget: limits.Budget) -> None:
        self.assets, self.budget = assets, budget
        self._found: dict[tuple[Path, str], Path] = {}
        self._names: dict[Path, str] = {}

    @property
    def found(self) -> tuple[Path, ...]:
        """Each file that `find` has returned."""
        return tuple(dict.fromkeys(self._found.values()))

    def text(self, file: Path, kind: str) -> str:
        """Returns a file's text, from its first character that counts."""
        text = read_text(file, kind, limits.BYTES.most).lstrip("\ufeff \t\n")
        self.budget.spend(limits.BYTES, len(text))
        return text

    def find(self, node: Node, key: str, kind: str) -> Path:
        """Returns the file that a field names. `kind` is the word for it in an error."""
        name = node.text(key)
        if not name or len(name) > _LONGEST_PATH or "\0" in name:
            raise node.wrong(key, "the name of a file")
        if (node.file, name) not in self._found:
            folders, spelt = [node.file.parent], name
            with suppress(MissingFileError, UnicodeError):
                spelt = name_beside(node.file.name, name, folders, kind)
            try:
                self._found[node.file, name] = find_file(spelt, folders, kind)
            except (MissingFileError, BadFileError) as error:
                raise type(error)(f"{node.file}: {error}") from None
        return self._found[node.file, name]

    def image_name(self, node: Node, key: str) -> str:
        """Names an image from the assets folder, so that a saved game loads on another machine."""
        file = self.find(node, key, "image")
        if file not in self._names:
            self._names[file] = self._portable_name(file)
        return self._names[file]

    def image_size(self, name: str) -> tuple[int, int]:
        picture = self.assets.get(name)
        return round(picture.width), round(picture.height)

    def _portable_name(self, file: Path) -> str:
        for folder in self.assets.folders:
            with suppress(ValueError, HyperViewError):
                name = Path(os.path.relpath(file, folder)).as_posix()
                if self.assets.find(name) == file and name not in self.assets.added:
                    return name
        return str(file)
