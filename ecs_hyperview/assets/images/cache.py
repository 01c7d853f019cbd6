"""The image files that a scene has read, is reading in the background, or must read again."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ecs_hyperview.assets.aseprite.reading import draw_sprite, read_sprite
from ecs_hyperview.assets.images.decoding import MAX_IMAGE_BYTES, read_frames, read_image
from ecs_hyperview.assets.images.shared import SHARED, key_of
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.errors import BadFileError, HyperViewError

if TYPE_CHECKING:
    from concurrent.futures import Future

    from ecs_hyperview.assets.aseprite.sprite import Sprite

Stamp: TypeAlias = tuple[int, int] | None
"""A file's time and size, or None if it is gone."""


@dataclass(frozen=True, slots=True)
class FileFrames:
    """The frames of an animated file."""

    pictures: tuple[Picture, ...]
    seconds: tuple[float, ...]
    """How long each is shown."""
    sprite: "Sprite | None" = None
    """What they were drawn from, if the file is Aseprite's."""
    _layered: dict[tuple[int, tuple[str, ...]], Picture] = field(default_factory=dict)

    def picture(self, frame: int, layers: tuple[str, ...], label: str) -> Picture:
        """One frame: whole, or with only those layers. `label` names the file in an error."""
        if frame >= len(self.pictures):
            last = len(self.pictures) - 1
            raise BadFileError(f"{label} has no frame {frame}; its last is {last}")
        if not layers:
            return self.pictures[frame]
        if self.sprite is None:
            raise BadFileError(f"{label} has no layers; only an Aseprite file does")
        if (frame, layers) not in self._layered:
            (pixels,) = draw_sprite(self.sprite, [frame], label, layers)
            self._layered[frame, layers] = Picture.of(pixels)
        return self._layered[frame, layers]


class ImageFiles:
    """Decoded files by path. Only decoding happens off the caller's thread."""

    def __init__(self) -> None:
        self._pictures: dict[Path, Picture] = {}
        self._frames: dict[Path, FileFrames] = {}
        self._stamps: dict[Path, Stamp] = {}
        self._loading: dict[Path, Future[Pixels]] = {}
        self._failures: dict[Path, HyperViewError] = {}
        self._finished = 0
        self._batch = 0

    @property
    def busy(self) -> bool:
        """Whether any background load may be unfinished."""
        return bool(self._loading)

    def is_loading(self, path: Path) -> bool:
        """Whether the file is still being decoded in the background."""
        return path in self._loading and not self._loading[path].done()

    def finished(self) -> int:
        """How many background loads have ever ended."""
        if self._loading:
            for path in [path for path, load in self._loading.items() if load.done()]:
                self._collect(path)
        return self._finished

    def progress(self) -> float:
        """The share that has ended of the loads started since the last idle moment."""
        self.finished()
        return 1 - len(self._loading) / self._batch if self._loading else 1.0

    def picture(self, path: Path) -> Picture:
        """The file's first frame."""
        if self._loading and path in self._loading:
            self._collect(path)
        if (picture := self._pictures.get(path)) is None:
            if self._failures:
                self._failures.pop(path, None)
            picture, self._stamps[path] = _shared_picture(path)
            self._pictures[path] = picture
        return picture

    def frames(self, path: Path) -> FileFrames:
        """All the file's frames."""
        if path not in self._frames:
            self.picture(path)
            self._frames[path] = _decode_frames(path)
        return self._frames[path]

    def start(self, paths: Iterable[Path]) -> None:
        """Decodes in the background those files that are not yet read."""
        if self.progress() == 1:
            self._batch = 0
        from concurrent.futures import ThreadPoolExecutor  # On first use.

        pool = ThreadPoolExecutor(1, "hyperview-images")
        submit = _at_once if sys.platform == "emscripten" else pool.submit
        for path in paths:
            if path not in self._pictures and path not in self._loading:
                self._stamps[path] = stamp(path)
                self._loading[path] = submit(read_image, path)
                self._batch += 1
        pool.shutdown(wait=False)

    def wait(self) -> None:
        """Waits for all background loads, and raises the first error not yet raised."""
        for path in list(self._loading):
            self._collect(path)
        if self._failures:
            raise self._failures.pop(next(iter(self._failures)))

    def reload(self, path: Path) -> None:
        """Reads the file now. If that raises, what was read before stays."""
        if path in self._loading:
            self._collect(path)
        self._failures.pop(path, None)
        self._stamps[path] = stamp(path)
        picture = Picture.of(read_image(path))
        if path in self._frames:
            self._frames[path] = _decode_frames(path)
        self._pictures[path] = picture

    def reload_changed(self) -> list[Path]:
        """Reads again the files whose time or size changed, and returns those that were good."""
        reloaded = []
        for path in [path for path in self._pictures if stamp(path) != self._stamps[path]]:
            try:
                self.reload(path)
            except HyperViewError:
                continue
            reloaded.append(path)
        return reloaded

    def _collect(self, path: Path) -> None:
        try:
            self._pictures[path] = Picture.of(self._loading[path].result())
        except HyperViewError as error:
            self._failures[path] = error
        del self._loading[path]
        self._finished += 1


def _shared_picture(path: Path) -> tuple[Picture, Stamp]:
    """The one that another scene has read, if the file is as it was."""
    key = before = None
    with suppress(OSError):  # Decoding says what is wrong with it.
        status = os.stat(path)
        before = status.st_mtime_ns, status.st_size
        key = key_of(path, status) if 0 < status.st_size <= MAX_IMAGE_BYTES else None
    if key is None or (picture := SHARED.get(key)) is None:
        picture = Picture.of(read_image(path))
        if key and stamp(path) == before:
            SHARED.put(key, picture)
    return picture, before


def _at_once(read: Callable[[Path], Pixels], path: Path) -> "Future[Pixels]":
    """For a browser, which has no threads."""
    from concurrent.futures import Future

    future = Future[Pixels]()
    try:
        future.set_result(read(path))
    except HyperViewError as error:
        future.set_exception(error)
    return future


def _decode_frames(path: Path) -> FileFrames:
    if sprite := read_sprite(path):
        drawn = draw_sprite(sprite, range(len(sprite.frames)), f"image {str(path)!r}")
        times = tuple(frame.seconds for frame in sprite.frames)
        return FileFrames(tuple(map(Picture.of, drawn)), times, sprite)
    pixels, seconds = zip(*read_frames(path), strict=True)
    return FileFrames(tuple(map(Picture.of, pixels)), seconds)


def stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
