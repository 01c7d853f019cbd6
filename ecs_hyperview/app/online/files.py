"""The `Files` of an online game, which must be the same on every peer."""

import itertools
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from datetime import datetime
from functools import partial
from pathlib import Path

from ecs_hyperview.app import game_files
from ecs_hyperview.app.outputs import say
from ecs_hyperview.core.sharing import SharedPlay
from ecs_hyperview.errors import MissingFileError
from ecs_hyperview.systems.options import player_folder


class SharedFiles:
    """The game finds only what it has written itself, and the disk gets that once it is confirmed.

    It cannot see a player's own files, so it must not harm them either.
    """

    def __init__(self, shared: SharedPlay) -> None:
        self.written: dict[str, bytes] = {}
        """By path. It is replaced and never changed, so that a rollback can keep it."""
        self.is_building = True
        """Until play begins the game's own files are read, since the peers compare the result."""
        self._shared = shared
        self._on_disk: dict[str, Path] = {}

    def data_folder(self, name: str) -> Path:
        return game_files.data_folder(name)

    def read(self, path: Path, kind: str) -> bytes:
        if (whole := os.path.abspath(path)) in self.written:
            return self.written[whole]
        if self.is_building and not Path(whole).is_relative_to(player_folder("_").parent):
            return game_files.read(path, kind)
        raise MissingFileError(
            f"{kind} {path.name!r} has not been written in this online game, and the other "
            "players do not have your files"
        )

    def write(self, path: str | os.PathLike[str], data: bytes) -> None:
        whole = os.path.abspath(path)
        self.written = self.written | {whole: data}
        self._shared.when_confirmed(partial(self._store, whole, data))

    def keeps_writes(self) -> bool:
        return False

    def make_folder(self, folder: Path) -> None:
        self._shared.when_confirmed(partial(_or_say, game_files.make_folder, folder))

    def updating(self, path: Path) -> AbstractContextManager[Callable[[Path, str], bytes]]:
        return nullcontext(self.read)

    def modified_at(self, path: Path) -> datetime | None:
        return None

    def rename(self, path: Path, new: Path) -> None:
        self.write(new, self.read(path, "file"))
        self.delete(path)

    def delete(self, path: Path) -> None:
        whole = os.path.abspath(path)
        self.written = {name: data for name, data in self.written.items() if name != whole}
        self._shared.when_confirmed(partial(self._remove, whole))

    def _store(self, whole: str, data: bytes) -> None:
        if whole not in self._on_disk:
            wanted = Path(whole)
            others = (wanted.with_stem(f"{wanted.stem}.online-{n}") for n in itertools.count(1))
            free = next(it for it in itertools.chain([wanted], others) if not os.path.lexists(it))
            self._on_disk[whole] = free
            if free != wanted:
                say(f"{wanted.name!r} is left as it is; this online game's is {str(free)!r}")
        _or_say(lambda path: game_files.write(path, data), self._on_disk[whole])

    def _remove(self, whole: str) -> None:
        if whole in self._on_disk:
            _or_say(game_files.delete, self._on_disk.pop(whole))


def _or_say(change: Callable[[Path], object], path: Path) -> None:
    """One player's full disk must not end the game of all."""
    try:
        change(path)
    except OSError as error:
        say(f"cannot write {str(path)!r}: {error.strerror or error}")
