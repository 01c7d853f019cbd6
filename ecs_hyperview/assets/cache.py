"""Files that describe pictures, such as atlases and fonts: read once, and again on a change."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from ecs_hyperview.assets.images.cache import Stamp, stamp
from ecs_hyperview.assets.source import Source
from ecs_hyperview.errors import HyperViewError

if TYPE_CHECKING:
    from ecs_hyperview.assets.library import Assets

T = TypeVar("T")


@dataclass(slots=True)
class _Entry(Generic[T]):
    content: T
    stamps: dict[Path, Stamp]
    listing: list[str]
    failed: bool = False
    """Whether its files have changed to something that could not be read."""


class FileCache(Generic[T]):
    """By name. The reader gives None for a file that is not of its kind, which is not kept."""

    def __init__(self, reader: Callable[[Source], T | None]) -> None:
        self._reader = reader
        self._entries: dict[str, _Entry[T]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def get(self, name: str, assets: "Assets") -> T | None:
        if name not in self._entries:
            self.read(name, assets)
        return self._entries[name].content if name in self._entries else None

    def read(self, name: str, assets: "Assets") -> None:
        """If this raises, what was read before stays."""
        source = Source(name, assets)
        if (content := self._reader(source)) is not None:
            self._entries[name] = _Entry(content, source.stamps, source.listing)

    def reload_changed(self, assets: "Assets", retry: bool) -> dict[str, list[Path]]:
        """The names that were read again, each with its changed files.

        A file can be written before its picture, so `retry` tries those that failed once more.
        """
        reloaded = {}
        for name, old in list(self._entries.items()):
            stamps = {path: stamp(path) for path in old.stamps}
            changed = [path for path in stamps if stamps[path] != old.stamps[path]]
            if changed or (retry and old.failed):
                old.stamps, old.failed = stamps, True
                try:
                    self.read(name, assets)
                except HyperViewError:
                    continue
                new = self._entries[name]
                # A folder's time also changes with files that are no frames of ours.
                if not (new.failed or (new.listing and new.listing == old.listing)):
                    reloaded[name] = changed or list(stamps)
        return reloaded
