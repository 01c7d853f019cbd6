"""Turns a frame into the vertex arrays and draw calls of the OpenGL renderer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.graphics.atlas import Atlas
from ecs_hyperview.graphics.pictures import Figures, LoneBitmap, Surface
from ecs_hyperview.graphics.styles import PLAIN, Style
from ecs_hyperview.graphics.view import Frame
from ecs_hyperview.kernel.quads.vertices import write_vertices

_APART = {Surface, Figures, LoneBitmap}
"""The pictures that are not in the atlas."""
_WHOLE = np.array([0.0, 0, 1, 1, 0, 0, 1, 1, -1]).tobytes()


class DrawCall(NamedTuple):
    """Consecutive quads that one call draws."""

    first: int
    length: int
    source: int | Surface | Figures | LoneBitmap
    """A page of the atlas, or a picture that is not in it."""
    smooth: bool
    style: Style


class Mesh(NamedTuple):
    """Four vertices a quad: top left, top right, bottom right, bottom left."""

    vertices: NDArray[np.float32]
    """(n, 4, 4) x and y in pixels, then the texture coordinates."""
    colors: NDArray[np.uint64]
    """(n, 2) Each vertex has four bytes: red, green, blue and alpha."""
    extra: NDArray[np.float32] | None
    """(n * 4, 8)"""
    runs: list[DrawCall]
    size: tuple[int, int]
    surfaces: "dict[Surface, Mesh]"
    """Those to draw first, each after those that it needs. Only the outermost mesh lists any."""


def build_mesh(frame: Frame, atlas: Atlas, surfaces: dict[Surface, Mesh]) -> Mesh:
    """Uploads the pictures that the atlas lacks, and adds to `surfaces` those that show."""

    def patches_of(picture: Any) -> bytes:
        return _WHOLE if type(picture) in _APART else atlas.patches(picture)

    vertices, colors, extra, runs = write_vertices(
        frame.quads, frame.size, atlas.fixed, patches_of, PLAIN
    )
    for _, _, source, _, style in runs:
        if type(source) is Surface or style.light or style.uniforms:
            for needed in (source, style.light, *(value for _, value in style.uniforms)):
                if isinstance(needed, Surface) and needed not in surfaces:
                    surfaces[needed] = build_mesh(needed.frame, atlas, surfaces)._replace(
                        surfaces={}
                    )
    return Mesh(vertices, colors, extra, list(map(DrawCall._make, runs)), frame.size, surfaces)
