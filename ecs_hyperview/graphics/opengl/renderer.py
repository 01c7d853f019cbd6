"""The OpenGL renderer: one vertex buffer a frame, and one call for each run of quads."""

import contextlib
import ctypes
import weakref
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image

from ecs_hyperview.graphics.atlas import PAGE_SIZE, Atlas
from ecs_hyperview.graphics.mesh import Mesh, build_mesh
from ecs_hyperview.graphics.opengl.runs import Held, RunDrawer
from ecs_hyperview.graphics.opengl.table import Gl, NoContextError
from ecs_hyperview.graphics.opengl.textures import GlTextures, generate, integers
from ecs_hyperview.graphics.view import Frame, Viewport


def renderer_for(gl: Gl) -> "GlRenderer":
    """The renderer of this context, which must be current. Every scene shares it."""
    renderer = gl.renderer = gl.renderer or GlRenderer(gl)
    return renderer


class GlRenderer:
    """Draws frames in one context."""

    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self.textures = GlTextures(gl)
        self._largest = min(self.textures.largest, PAGE_SIZE)
        self.atlas = Atlas(self.textures, self._largest)
        self._meshes = weakref.WeakKeyDictionary[Frame, Mesh]()
        """Of the frames that are still alive, as one that has not changed is."""
        self._runs = RunDrawer(gl, self.textures)
        self._framebuffer, self._for_surfaces = (
            generate(gl, gl.glGenFramebuffers) for _ in range(2)
        )
        self._canvas, self._canvas_size = generate(gl, gl.glGenRenderbuffers), (0, 0)

    def close(self) -> None:
        gl = self._gl
        self._meshes.clear()
        self.atlas.clear()
        self.textures.close()
        self._runs.close()
        for framebuffer in (self._framebuffer, self._for_surfaces):
            gl.glDeleteFramebuffers(1, ctypes.c_uint(framebuffer))
        gl.glDeleteRenderbuffers(1, ctypes.c_uint(self._canvas))

    def clear(self, window: tuple[int, int], viewport: Viewport, color: Sequence[int]) -> None:
        """Fills the viewport with an RGBA colour, and the rest of the window with black."""
        gl = self._gl
        gl.glDisable(gl.GL_SCISSOR_TEST)
        if (viewport.width, viewport.height) != window:
            gl.glClearColor(0, 0, 0, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            gl.glEnable(gl.GL_SCISSOR_TEST)
            gl.glScissor(*_from_bottom(viewport, window))
        gl.glClearColor(*(channel / 255 for channel in color))
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def draw(self, frame: Frame, window: tuple[int, int], viewport: Viewport) -> None:
        """Draws over what the bound framebuffer, of size `window`, already shows."""
        self.rasterise(self.prepare(frame), window, viewport)

    def prepare(self, frame: Frame) -> Mesh:
        """The first half of `draw`, which is our own work."""
        self.atlas.collect()
        if (mesh := self._meshes.get(frame)) is None:
            mesh = self._meshes[frame] = build_mesh(frame, self.atlas, {})
        return mesh

    def rasterise(
        self,
        mesh: Mesh,
        window: tuple[int, int],
        viewport: Viewport,
        corner: tuple[int, int] = (0, 0),
    ) -> None:
        """The second half of `draw`, which is the driver's. The viewport starts at `corner`."""
        gl = self._gl
        self.textures.begin()
        held = self._draw_surfaces(mesh) if mesh.surfaces else {}
        gl.glViewport(*_from_bottom(viewport, window))
        across, down = 2 / viewport.width, -2 / viewport.height
        self._runs.draw(mesh, (across, down, -1 - corner[0] * across, 1 - corner[1] * down), held)
        gl.glViewport(0, 0, *window)

    def picture(
        self, frames: Sequence[Frame], size: tuple[int, int], color: Sequence[int]
    ) -> Image.Image:
        """The frames over an RGBA colour, as a premultiplied image of any size."""
        gl = self._gl
        image = Image.new("RGBa", size)
        part = (min(size[0], self._largest), min(size[1], self._largest))
        viewport = Viewport(0, 0, *part, 1.0)
        pixels = np.empty((part[1], part[0], 4), np.uint8)
        with self.off_screen(part):
            for top in range(0, size[1], part[1]):
                for left in range(0, size[0], part[0]):
                    self.clear(part, viewport, color)
                    for frame in frames:
                        self.rasterise(self.prepare(frame), part, viewport, (left, top))
                    gl.glPixelStorei(gl.GL_PACK_ALIGNMENT, 1)
                    gl.glReadPixels(
                        0, 0, *part, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data
                    )
                    image.paste(Image.frombytes("RGBa", part, pixels[::-1].tobytes()), (left, top))
        return image

    @contextlib.contextmanager
    def off_screen(self, size: tuple[int, int]) -> Iterator[None]:
        """Draws into a framebuffer of our own for the block, and waits until that is done."""
        gl = self._gl
        bound, seen = integers(gl, gl.GL_FRAMEBUFFER_BINDING)[0], integers(gl, gl.GL_VIEWPORT)
        try:
            self._bind_canvas(size)
            yield
            gl.glFinish()
        finally:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, bound)
            gl.glViewport(*seen)

    def _draw_surfaces(self, mesh: Mesh) -> Held:
        """Draws each with its top row first, as pictures are kept."""
        gl, held = self._gl, Held()
        bound = integers(gl, gl.GL_FRAMEBUFFER_BINDING)[0]
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._for_surfaces)
        try:
            for surface, inner in mesh.surfaces.items():
                width, height = (min(side, self.textures.largest) for side in surface.texels)
                name = held[surface] = self.textures.surface(width, height, surface.is_light)
                gl.glFramebufferTexture2D(
                    gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, name, 0
                )
                gl.glViewport(0, 0, width, height)
                gl.glClearBufferfv(gl.GL_COLOR, 0, (ctypes.c_float * 4)(*surface.background))
                self._runs.draw(inner, (2 / inner.size[0], 2 / inner.size[1], -1, -1), held)
        finally:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, bound)
        return held

    def _bind_canvas(self, size: tuple[int, int]) -> None:
        gl = self._gl
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._framebuffer)
        if size != self._canvas_size:
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._canvas)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_RGBA8, *size)
            gl.glFramebufferRenderbuffer(
                gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_RENDERBUFFER, self._canvas
            )
            if gl.glCheckFramebufferStatus(gl.GL_FRAMEBUFFER) != gl.GL_FRAMEBUFFER_COMPLETE:
                raise NoContextError("the OpenGL driver cannot draw off screen")
            self._canvas_size = size


def _from_bottom(viewport: Viewport, window: tuple[int, int]) -> tuple[int, int, int, int]:
    bottom = window[1] - viewport.top - viewport.height
    return viewport.left, bottom, viewport.width, viewport.height
