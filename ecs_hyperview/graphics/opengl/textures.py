"""The textures of one context: atlas pages, pictures of their own, tables and surfaces."""

import ctypes
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.glsl import TABLE_WIDTH
from ecs_hyperview.graphics.opengl.table import Gl
from ecs_hyperview.graphics.pictures import Bytes, LoneBitmap

IDLE_DRAWS = 16
"""A texture for surfaces is deleted after this many draws in which none was needed."""


class GlTextures:
    """Makes and deletes textures. Each call may change what the active unit is bound to."""

    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self.largest = integers(gl, gl.GL_MAX_TEXTURE_SIZE)[0]
        self._lone = weakref.WeakKeyDictionary[LoneBitmap, int]()
        # A picture may die on any thread, with no context current, so its texture waits here.
        self._gone: deque[int] = deque()
        self._scratch: dict[tuple[object, ...], dict[int, int]] = {}
        """For each format, its textures, and the draw in which each was last used."""
        self._draws = 0

    def __len__(self) -> int:
        """How many there are, besides the atlas's."""
        return len(self._lone) + len(self._gone) + sum(map(len, self._scratch.values()))

    def begin(self, idle_draws: int = IDLE_DRAWS) -> None:
        """Starts a draw: the tables and surfaces of the last may now be written over."""
        self._draws += 1
        for key, textures in list(self._scratch.items()):
            for name in [n for n, used in textures.items() if used < self._draws - idle_draws]:
                self._gone.append(name)
                del textures[name]
            if not textures:
                del self._scratch[key]
        while self._gone:
            self.delete_page(self._gone.popleft())

    def close(self) -> None:
        self._gone.extend(self._lone.values())
        self._lone.clear()
        self.begin(0)

    def bind(self, name: int, smooth: bool) -> None:
        gl = self._gl
        sampling = gl.GL_LINEAR if smooth else gl.GL_NEAREST
        gl.glBindTexture(gl.GL_TEXTURE_2D, name)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, sampling)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, sampling)

    def create_page(self, size: int) -> int:
        return self._create(self._gl.GL_RGBA8, size, size)

    def write(self, page: int, x: int, y: int, pixels: NDArray[Any]) -> None:
        gl = self._gl
        area = (x, y, pixels.shape[1], pixels.shape[0])
        kind = gl.GL_UNSIGNED_BYTE if pixels.dtype == np.uint8 else gl.GL_FLOAT
        gl.glBindTexture(gl.GL_TEXTURE_2D, page)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, 0)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, *area, gl.GL_RGBA, kind, pixels.ctypes.data)

    def delete_page(self, page: int) -> None:
        self._gl.glDeleteTextures(1, ctypes.c_uint(page))

    def lone(self, picture: LoneBitmap) -> int:
        """The picture's own texture, with straight alpha."""
        if picture not in self._lone:
            height, width = picture.pixels.shape[:2]
            if max(width, height) > self.largest:
                raise BadFileError(
                    f"a shader's picture is {width}x{height}, but this driver takes no side over "
                    f"{self.largest}; scale it down"
                )
            name = self._lone[picture] = self._create(self._gl.GL_RGBA8, width, height)
            self.write(name, 0, 0, _bled(picture.pixels))
            weakref.finalize(picture, self._gone.append, name)
        return self._lone[picture]

    def table(self, rows: Floats) -> int:
        """A texture that holds a table (n, 4) until the next draw."""
        height = max(-(-len(rows) // TABLE_WIDTH), 1)
        texels = np.zeros((height, TABLE_WIDTH, 4), np.float32)
        texels.reshape(-1, 4)[: len(rows)] = rows
        name = self._borrow(self._gl.GL_RGBA32F, TABLE_WIDTH, 1 << (height - 1).bit_length())
        self.write(name, 0, 0, texels)
        return name

    def surface(self, width: int, height: int, is_light: bool) -> int:
        """A texture to draw into, which is free again at the next draw."""
        return self._borrow(self._gl.GL_RGBA16F if is_light else self._gl.GL_RGBA8, width, height)

    def _borrow(self, form: int, width: int, height: int) -> int:
        textures = self._scratch.setdefault((form, width, height), {})
        free = (name for name, used in textures.items() if used < self._draws)
        name = next(free, 0) or self._create(form, width, height)
        textures[name] = self._draws
        return name

    def _create(self, form: int, width: int, height: int) -> int:
        gl = self._gl
        name = generate(gl, gl.glGenTextures)
        self.bind(name, True)
        for wrap in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, wrap, gl.GL_CLAMP_TO_EDGE)
        kind = gl.GL_UNSIGNED_BYTE if form == gl.GL_RGBA8 else gl.GL_FLOAT
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, form, width, height, 0, gl.GL_RGBA, kind, None)
        return name


def generate(gl: Gl, function: Any) -> int:
    name = ctypes.c_uint()
    function(1, name)
    return int(name.value)


def integers(gl: Gl, name: int) -> list[int]:
    values = (ctypes.c_int * 4)()
    gl.glGetIntegerv(name, values)
    return list(values)


def _bled(pixels: Bytes) -> Bytes:
    """Clear texels take a neighbour's colour, or sampling between the two would darken an edge."""
    result, known = pixels.copy(), pixels[..., 3] > 0
    for colors, filled in ((result, known), (result.swapaxes(0, 1), known.T)):
        for to, source in ((slice(1, None), slice(-1)), (slice(-1), slice(1, None))):
            takes = filled[source] & ~filled[to]
            colors[to][takes, :3] = colors[source][takes, :3]
            filled[to] |= takes
    return result
