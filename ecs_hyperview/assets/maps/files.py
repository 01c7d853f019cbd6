"""Finds and reads the files that make up one map."""

import os
from contextlib import suppress
from pathlib import Path

from ecs_hyperview.assets.finding import find_file, name_beside
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.parsing import FormatError
from ecs_hyperview.assets.text import read_bytes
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

    def read(self, file: Path, kind: str) -> bytes:
        data = read_bytes(file, kind, limits.BYTES.most)
        self.budget.spend(limits.BYTES, len(data))
        return data

    def find(self, name: str, owner: Path, kind: str) -> Path:
        """Returns the file that `owner` names. `kind` is the word for it in an error."""
        if not name or len(name) > _LONGEST_PATH or "\0" in name:
            raise FormatError(f"its {kind} is {name!r:.60}, which is not the name of a file")
        if (owner, name) not in self._found:
            folders, spelt = [owner.parent], name
            with suppress(MissingFileError, UnicodeError):
                spelt = name_beside(owner.name, name, folders, kind)
            try:
                self._found[owner, name] = find_file(spelt, folders, kind)
            except (MissingFileError, BadFileError) as error:
                raise type(error)(f"{owner}: {error}") from None
        return self._found[owner, name]

    def image_name(self, name: str, owner: Path) -> str:
        """Names an image from the assets folder, so that a saved game loads on another machine."""
        file = self.find(name, owner, "image")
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
