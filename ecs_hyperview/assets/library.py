"""A scene's pictures: found, decoded and traced once, and freed when nothing describes them."""

import os
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ecs_hyperview.assets.cache import FileCache
from ecs_hyperview.assets.finding import find_file, search_folders
from ecs_hyperview.assets.fonts.bitmap_font import BitmapFont
from ecs_hyperview.assets.fonts.cache import BitmapFonts
from ecs_hyperview.assets.images.cache import FileFrames, ImageFiles
from ecs_hyperview.assets.images.decoding import to_rgba
from ecs_hyperview.assets.images.effects import effect_picture
from ecs_hyperview.assets.images.painting import (
    CutOut,
    box_picture,
    disc_picture,
    pixel_picture,
    region_picture,
)
from ecs_hyperview.assets.images.tiled_picture import TiledPicture
from ecs_hyperview.assets.limits import DEFAULT_FRAME_SECONDS
from ecs_hyperview.assets.picture import Picture, Pixels
from ecs_hyperview.assets.source import Source
from ecs_hyperview.components.effect import Effect
from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.picture import (
    BoxPicture,
    Cut,
    DiscPicture,
    ImageRef,
    MadePicture,
    Region,
)
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.components.rules import POINT
from ecs_hyperview.errors import BadFileError, HyperViewError

if TYPE_CHECKING:
    from shapely import MultiPolygon, Polygon

    from ecs_hyperview.assets.sheets.sheet import Sheet

Name: TypeAlias = str | os.PathLike[str]

_traces = weakref.WeakKeyDictionary[Picture, "dict[Hashable, Polygon | MultiPolygon]"]()


class _WeakEntry(weakref.ref[Any]):
    """A dict's value that takes itself out of it when what it refers to has gone."""

    __slots__ = ("key", "picture")
    key: Hashable
    picture: Picture


def _remover(entries: dict[Any, _WeakEntry]) -> Callable[[_WeakEntry], object]:
    return lambda entry: entries.pop(entry.key, None)


def _read_sheet(source: Source) -> "Sheet | None":
    from ecs_hyperview.assets.sheets.reading import read_sheet  # On first use.

    return read_sheet(source)


class Assets:
    """Turns what a Gob's `image` names into a Picture. A world resource: `scene.assets`."""

    def __init__(self, folder: Name = ".") -> None:
        self.folders = search_folders(folder)
        """The folders in which a relative name is looked for, in order."""
        self.trace_count = 0
        """How many traces this scene has needed. Another may have run them first."""
        self.repaints = 0
        """Rises whenever a picture given to `add` is changed, replaced or removed."""
        self.painted_bytes = 0
        """The size of all that `update` has stored."""
        self._version = 0
        self._relied_on: set[str] = set()
        """The names of those added pictures that `get` has given out."""
        self._files = ImageFiles()
        self._paths: dict[Name, Path] = {}
        self._by_name: dict[str, Picture] = {}
        self._added: dict[str, Picture] = {}
        self._originals: dict[str, Image.Image] = {}
        self._sheets: dict[Hashable, Sheet] = {}
        self._sheet_files = FileCache(_read_sheet)
        self._fonts = BitmapFonts()
        # Each living description holds its picture, and equal ones find it by value.
        self._held: dict[Hashable, _WeakEntry] = {}
        self._by_value: dict[Hashable, _WeakEntry] = {}
        self._release, self._forget = _remover(self._held), _remover(self._by_value)
        self._traced = weakref.WeakKeyDictionary[Picture, set[Hashable]]()
        self._real_folders: dict[str, str] = {}

    @property
    def version(self) -> int:
        """Rises when a picture that `get` gave is replaced, or a background load finishes."""
        return self._version + self._files.finished()

    @property
    def added(self) -> Mapping[str, Picture]:
        """The pictures given to `add`, by name."""
        return self._added

    @property
    def progress(self) -> float:
        """The share of the background loads that have finished, from 0 to 1."""
        return self._files.progress()

    def find(self, name: Name, kind: str = "file") -> Path:
        """The path of a file in the assets folder. `kind` is the word for it in an error."""
        return find_file(name, self.folders, kind)

    def get(self, ref: ImageRef) -> Picture:
        """The picture, read on first need. Waits for it if it is loading in the background."""
        if isinstance(ref, MadePicture):
            held = self._held.get(id(ref))
            return held.picture if held else self._hold(ref)
        if isinstance(ref, str):
            if ref not in self._by_name:
                if ref in self._added:
                    self._relied_on.add(ref)
                self._by_name[ref] = self._added.get(ref) or self._files.picture(self._path(ref))
            return self._by_name[ref]
        return self._files.picture(self._path(ref))

    def peek(self, ref: ImageRef) -> Picture:
        """As `get`, for one who keeps nothing of it, or else follows `repaints` too."""
        if held := self._held.get(id(ref)):
            return held.picture
        return (self._added.get(ref) if isinstance(ref, str) else None) or self.get(ref)

    def check(self, ref: ImageRef) -> None:
        """Raises as `get` would, but does not wait for a background load."""
        if id(ref) in self._held or (self._files.busy and not self.ready(ref)):
            return
        if isinstance(ref, MadePicture):
            self._hold(ref)
        else:
            self.peek(ref)

    def ready(self, ref: ImageRef) -> bool:
        """False only while the image's file is loading in the background."""
        if id(ref) in self._held or not self._files.busy:
            return True
        path = self._file_of(ref)
        return path is None or not self._files.is_loading(path)

    def add(self, name: str, pillow_image: Image.Image) -> str:
        """Makes a Pillow image known by `name`, replacing any of that name, and returns the name.

        Later drawing on the image shows only after `invalidate`.
        """
        if not isinstance(name, str) or not isinstance(pillow_image, Image.Image):
            raise TypeError("assets.add takes a name and then a Pillow image")
        self.put(name, Picture.of(to_rgba(pillow_image, f"image {name!r}")))
        self._originals[name] = pillow_image
        return name

    def update(
        self, name: str, pixels: Image.Image | ArrayLike, at: tuple[int, int] = (0, 0)
    ) -> None:
        """Changes part of a picture given to `add`. Whatever falls outside the picture is left out.

        `pixels` is a Pillow image, or an array of 0 to 255: (height, width, 4), 3 for opaque
        colours, or neither for greys. They replace those from `at` on, alpha and all.
        """
        if name not in self._added:
            raise ValueError(f"assets.update: no picture {name!r} has been given to assets.add")
        if not (POINT.allows(at) and all(side == int(side) for side in at)):
            raise ValueError(f"assets.update: at is {at!r}; it must be two whole numbers")
        old = self._added[name]
        base = old if isinstance(old, TiledPicture) else TiledPicture.cut(old)
        new = base.pasted(_as_pixels(pixels, f"the update of {name!r}"), int(at[0]), int(at[1]))
        if new is not base:
            self.painted_bytes += new.new_bytes
            self.put(name, new)

    def put(self, name: str, picture: Picture) -> None:
        """Makes that very picture the one of this name, as a restore does. Not for games."""
        replaces_file = name in self._paths and name not in self._added
        self._added[name] = picture
        self._repainted(name, replaces_file)

    def remove(self, name: str) -> None:
        """Frees an image given to `add`, which no Gob may still show. May be repeated."""
        if self._added.pop(name, None):
            self._repainted(name, False)

    def _repainted(self, name: str, replaces_file: bool) -> None:
        self.repaints += 1
        self._originals.pop(name, None)
        if replaces_file or name in self._relied_on:
            self._relied_on.discard(name)
            self._replaced(name)

    def sheet(
        self,
        name: ImageRef,
        size: int | Sequence[int] | None = None,
        *,
        margin: int = 0,
        spacing: int = 0,
    ) -> "Sheet":
        """The frames of an Aseprite file, an atlas, an animated image, a folder or a pattern.

        With `size`, the (width, height) of a frame, it cuts a picture into a grid instead.
        `margin` is the pixels before the first frame, and `spacing` those between frames.
        """
        name = os.fspath(name) if isinstance(name, os.PathLike) else name
        key = (name, tuple(size) if isinstance(size, Sequence) else size, margin, spacing)
        if key not in self._sheets:
            from ecs_hyperview.assets.sheets.animated import animated_sheet  # On first use.
            from ecs_hyperview.assets.sheets.sheet import grid_sheet

            if size is not None:
                self._sheets[key] = grid_sheet(name, self.get(name), size, margin, spacing)
            elif (cached := self._file_sheet(name)) is not None:
                self._sheets[key] = cached
            else:
                self._sheets[key] = animated_sheet(name, self._frames_of(name))
        return self._sheets[key]

    def bitmap_font(self, font: Name | GridFont) -> BitmapFont | None:
        """The letters of a BMFont file or of a grid. None for another kind of font file."""
        return self._fonts.get(font, self)

    def preload(self, names: ImageRef | Iterable[ImageRef], background: bool = False) -> None:
        """Reads images before they are needed. A missing file raises at once either way.

        With `background`, another thread decodes them, and a Gob that shows one is neither drawn
        nor tested until it is ready.
        """
        refs = [names] if isinstance(names, str | os.PathLike | MadePicture) else list(names)
        if background:
            self._files.start([path for ref in refs if (path := self._file_of(ref))])
        else:
            for ref in refs:
                self.get(ref)

    def wait(self) -> None:
        """Waits for every background load. Raises for the first file that proved bad."""
        self._files.wait()

    def invalidate(self, ref: ImageRef) -> None:
        """Reads the image again, and traces it again on next need.

        If its file has gone bad, this raises and the old picture stays.
        """
        root = _root(ref)
        if isinstance(root, MadePicture):
            self._by_value.pop(_value_of(root), None)
            self._replaced(root)
        elif isinstance(root, str) and root in self._added:
            if root in self._originals:
                self.add(root, self._originals[root])
        elif isinstance(root, str) and root in (*self._sheet_files, *self._fonts.files):
            (self._sheet_files if root in self._sheet_files else self._fonts.files).read(root, self)
            self._replaced(root)
        else:
            self._files.reload(self._path(root))
            self._replaced(self._path(root), *self._sheet_files)
            self._sheet_files.reload_changed(self, retry=True)

    def reload_changed(self) -> list[Path]:
        """Reads again each file that changed on disk, and returns those.

        A file that is gone or half written keeps its old picture until it changes again, and so
        does a frame that its file no longer has.
        """
        pictures = self._files.reload_changed()
        # A frame may have moved to another page, so any atlas's frames may show these pictures.
        released = self._replaced(*pictures, *self._sheet_files) if pictures else []
        sheets = self._sheet_files.reload_changed(self, retry=bool(pictures))
        sheets |= self._fonts.files.reload_changed(self, retry=bool(pictures))
        if sheets:
            released += self._replaced(*sheets)
        for made, old in released:
            try:
                self.get(made)
            except HyperViewError:
                self._keep(made, old)
        return list(dict.fromkeys([*pictures, *(p for paths in sheets.values() for p in paths)]))

    def traced(
        self,
        picture: Picture,
        alpha_min: int = 128,
        epsilon: float = 1.0,
        max_points: int | None = 48,
        all_pieces: bool = False,
    ) -> "Polygon | MultiPolygon":
        """The picture's outline in its natural size, traced once for each set of settings."""
        settings = (alpha_min, epsilon, max_points, all_pieces)
        known, ours = _traces.setdefault(picture, {}), self._traced.setdefault(picture, set())
        if settings not in known:
            from ecs_hyperview.assets.images.tracing import trace_picture  # With shapely.

            known[settings] = trace_picture(picture, *settings)
        self.trace_count += settings not in ours
        ours.add(settings)
        return known[settings]

    def _path(self, name: Name) -> Path:
        if not isinstance(name, str | os.PathLike):
            raise ValueError(
                "an image must be a file name, a path or a made picture, not a "
                f"{type(name).__name__}; give a Pillow image to scene.assets.add first"
            )
        path = self._paths.get(name)
        if path is None:
            path = self._paths[name] = self._resolved(self.find(name, "image"))
        return path

    def _resolved(self, path: Path) -> Path:
        """As `path.resolve()`, which would look at each folder above it for every file."""
        if os.name == "nt" or os.path.islink(text := str(path)):  # There it mends letter case too.
            return path.resolve()
        folder, _, name = text.rpartition("/")
        if (real := self._real_folders.get(folder)) is None:
            real = self._real_folders[folder] = os.path.realpath(folder + "/")
        return path if real == folder else Path(real, name)

    def _file_of(self, ref: ImageRef) -> Path | None:
        root = _root(ref)
        if isinstance(root, MadePicture) or (isinstance(root, str) and root in self._added):
            return None
        return self._path(root)

    def _file_sheet(self, name: ImageRef) -> "Sheet | None":
        is_file = isinstance(name, str) and name not in self._added
        return self._sheet_files.get(str(name), self) if is_file else None

    def _placed(self, atlas: str, name: str) -> Region:
        """Where an atlas now has the frame of that name."""
        try:
            if (sheet := self._sheet_files.get(atlas, self)) is not None:
                return sheet[name].placed()
        except KeyError as error:
            raise BadFileError(error.args[0]) from None
        raise BadFileError(f"sheet {atlas!r} is not an atlas")

    def _hold(self, made: MadePicture) -> Picture:
        # The source's picture stands for its name, so a replaced source makes a new picture.
        if isinstance(made, Cut):  # Mostly new, and slow to hash, so it is looked up only once.
            source = self.get(made.source)
            return self._keep(made, self._share((source, made.points), CutOut(made, source)))
        if isinstance(made, Region) and made.entry:
            return self._keep(made, self.get(self._placed(*made.entry)))
        whole = self._source_of(made) if isinstance(made, Region) else None
        known = self._by_value.get(value := _value_of(made, whole))
        return self._keep(made, (known and known()) or self._share(value, _paint(made, whole)))

    def _share(self, value: Hashable, picture: Picture) -> Picture:
        """Returns any that has this value already."""
        entry = _WeakEntry(picture, self._forget)
        known = self._by_value.setdefault(value, entry)
        entry.key = value if known is entry else None
        return known() or picture

    def _keep(self, made: MadePicture, picture: Picture) -> Picture:
        held = self._held[id(made)] = _WeakEntry(made, self._release)
        held.key, held.picture = id(made), picture
        return picture

    def _source_of(self, made: Region) -> Picture:
        if not (made.frame or made.layers):
            return self.get(made.source)
        label = f"image {made.source!r}"
        return self._frames_of(made.source).picture(made.frame, made.layers, label)

    def _frames_of(self, ref: ImageRef) -> FileFrames:
        path = None if isinstance(ref, MadePicture) else self._file_of(ref)
        if path is None:
            return FileFrames((self.get(ref),), (DEFAULT_FRAME_SECONDS,))
        return self._files.frames(path)

    def _replaced(self, *roots: ImageRef) -> list[tuple[MadePicture, Picture]]:
        """Lets go of what was made from these names, paths, atlases or shapes, and returns it."""
        self._version += 1
        self._sheets.clear()
        self._by_name.clear()
        stale = {*roots, *(name for name, path in self._paths.items() if path in roots)}
        released = []
        for key, held in self._held.copy().items():
            if (made := held()) is not None and not stale.isdisjoint(_origins(made)):
                self._held.pop(key, None)
                released.append((made, held.picture))
        return released


def _as_pixels(given: Any, label: str) -> Pixels:
    if isinstance(given, Image.Image):
        return to_rgba(given, label)
    array = np.asarray(given)
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)):
        raise ValueError(f"{label} has the shape {array.shape}; it must be (height, width, 4)")
    if array.dtype != np.uint8:
        if array.dtype.kind not in "iu" or ((array < 0) | (array > 255)).any():
            raise ValueError(f"{label} must hold whole numbers from 0 to 255, as uint8 does")
        array = array.astype(np.uint8)
    if array.shape[2:] == (4,):
        return array
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = array if array.ndim == 3 else array[..., None]
    return pixels


def _root(ref: ImageRef) -> ImageRef:
    while isinstance(ref, Region | Cut):
        ref = ref.source
    return ref


def _origins(ref: ImageRef) -> Iterator[ImageRef]:
    """The image at the root, and the atlases that say where in it to look."""
    while isinstance(ref, Region | Cut):
        if isinstance(ref, Region) and ref.entry:
            yield ref.entry[0]
        ref = ref.source
    yield ref


def _value_of(made: Any, source: Picture | None = None) -> tuple[Any, ...]:
    kind: type = type(made)
    return (kind, source, *[getattr(made, name) for name in _value_names(kind)])


@cache
def _value_names(kind: type) -> list[str]:
    return [field.name for field in fields(kind) if field.name != "source"]


def _paint(made: MadePicture, source: Picture | None) -> Picture:
    match made:
        case BoxPicture():
            return box_picture(made)
        case DiscPicture():
            return disc_picture(made)
        case PixelPicture():
            return pixel_picture(made)
        case Effect():
            return effect_picture(made)
        case Region() if source:
            return region_picture(made, source)
    raise ValueError(f"{type(made).__name__} is not a kind of picture that can be painted")
