"""Parses the files that make up one Tiled map."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from ecs_hyperview.assets.images.decoding import decode_image
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.maps.files import MapFiles
from ecs_hyperview.assets.maps.values import to_color
from ecs_hyperview.assets.parsing import FormatError, first_sign, reading
from ecs_hyperview.assets.schema import checked
from ecs_hyperview.assets.text import decode_json
from ecs_hyperview.assets.tiled.model import Art
from ecs_hyperview.assets.tiled.properties import PropertyReader
from ecs_hyperview.assets.tiled.schema import (
    TiledImage,
    TiledProject,
)
from ecs_hyperview.assets.tiled.tmx import parse_tmx
from ecs_hyperview.components.pixel_picture import PixelPicture
from ecs_hyperview.errors import BadFileError

_T = TypeVar("_T")


class TiledFiles(MapFiles):
    """A map with its tilesets, templates and images."""

    def __init__(self, assets: Assets, budget: limits.Budget, file: Path) -> None:
        super().__init__(assets, budget)
        self._open: list[Path] = []
        self.properties = PropertyReader(*self._project(file), budget)

    @contextmanager
    def open(self, file: Path, kind: str, schema: type[_T]) -> Iterator[_T]:
        """Yields the root of a map, tileset or template, which may not lead back to itself."""
        if file in self._open:
            cycle = " -> ".join(each.name for each in (*self._open[self._open.index(file) :], file))
            raise BadFileError(f"{file}: files refer to each other in a cycle ({cycle}); break it")
        if len(self._open) >= limits.MAX_NESTING:
            raise BadFileError(
                f"{file}: files lead to one another past the limit of {limits.MAX_NESTING} levels"
            )
        root = self._parse(file, kind, schema)
        self._open.append(file)
        with reading(file):
            yield root
        self._open.pop()

    def image(self, record: TiledImage, file: Path, decode: bool = True) -> Art | None:
        """Returns the whole image of a tileset, tile or image layer, if it has one.

        Without `decode`, a size that the record states is taken on trust.
        """
        if record.imagedata is not None:
            made = _embedded(record.imagedata, file)
            return Art(made, 0, 0, made.width, made.height, to_color(record.transparentcolor))
        if not record.image:
            return None
        name, size = self.image_name(record.image, file), (record.imagewidth, record.imageheight)
        size = size if all(size) and not decode else self.image_size(name)
        return Art(name, 0, 0, *size, to_color(record.transparentcolor))

    def _project(self, file: Path) -> tuple[TiledProject, Path]:
        """Returns the nearest project above a map. One outside the assets would not be shipped."""
        for folder in file.parents:
            if projects := sorted(folder.glob("[!.]*.tiled-project")):
                self._found[file, projects[0].name] = projects[0]
                return self._parse(projects[0], "project", TiledProject), projects[0]
            if not any(folder.parent.is_relative_to(each) for each in self.assets.folders):
                break
        return TiledProject(), file

    def _parse(self, file: Path, kind: str, schema: type[_T]) -> _T:
        data = self.read(file, kind)
        with reading(file):
            if first_sign(data) == b"<":
                fields = parse_tmx(data, self.budget)
            elif first_sign(data) == b"{":
                self.budget.spend(limits.ELEMENTS, data.count(b"{") + data.count(b"["))
                fields = decode_json(data, f"{kind} {str(file)!r}")
            else:
                raise FormatError(f"not a Tiled {kind}; save it from Tiled as TMX (XML) or JSON")
            if fields.get("type", kind) != kind:
                raise FormatError(f"it holds a {fields['type']!r:.60}, not a Tiled {kind}")
            return checked(fields, schema)


def _embedded(text: str, file: Path) -> PixelPicture:
    try:
        data = base64.b64decode(text)
    except ValueError:
        raise FormatError("an embedded image is not Base64; save it again from Tiled") from None
    pixels = decode_image(data, f"{file}: an embedded image")
    packed = base64.b64encode(zlib.compress(pixels.tobytes())).decode("ascii")
    return PixelPicture(pixels.shape[1], pixels.shape[0], packed)
