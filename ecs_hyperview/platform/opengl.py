"""The OpenGL renderer: one vertex buffer a frame, and one call for each run of quads."""

import contextlib
import ctypes
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from ecs_hyperview.graphics.atlas import PAGE_SIZE, Atlas
from ecs_hyperview.graphics.mesh import Mesh, build_mesh
from ecs_hyperview.graphics.quads import Bytes
from ecs_hyperview.graphics.view import Frame, Viewport
from ecs_hyperview.platform.context import NoContextError, load_gl

_VERTEX_SHADER = """#version 330 core
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 color;
uniform vec4 to_clip;
noperspective out vec2 texel;
flat out vec4 tint;
void main() {
    gl_Position = vec4(vertex.xy * to_clip.xy + to_clip.zw, 0.0, 1.0);
    texel = vertex.zw;
    tint = color;
}
"""

_FRAGMENT_SHADER = """#version 330 core
uniform sampler2D page;
noperspective in vec2 texel;
flat in vec4 tint;
out vec4 result;
void main() {
    result = texture(page, texel) * tint;
}
"""

_CORNERS = np.array([0, 1, 2, 0, 2, 3], np.uint32)

_renderers: "weakref.WeakKeyDictionary[object, GlRenderer]" = weakref.WeakKeyDictionary()


def renderer_for(context: object) -> "GlRenderer":
    """The renderer of this context, which must be current. Every scene shares it."""
    if context not in _renderers:
        errors = load_gl().lib
        try:
            _renderers[context] = GlRenderer()
        except (errors.MissingFunctionException, errors.GLException) as error:
            raise NoContextError("the OpenGL driver is older than 3.3") from error
    return _renderers[context]


def release(context: object) -> None:
    """Deletes what this context's renderer holds. The context must be current."""
    if context is not None and (renderer := _renderers.pop(context, None)):
        renderer.close()


class GlRenderer:
    """Draws frames in the context that was current when it was made."""

    def __init__(self) -> None:
        gl = self._gl = load_gl()
        self._largest = min(self._integers(gl.GL_MAX_TEXTURE_SIZE)[0], PAGE_SIZE)
        self._program = self._link()
        self._to_clip = gl.glGetUniformLocation(self._program, b"to_clip")
        self._array = self._generate(gl.glGenVertexArrays)
        self._vertices, self._colors, self._indices = (
            self._generate(gl.glGenBuffers) for _ in range(3)
        )
        self._capacity = 0
        self._framebuffer = self._generate(gl.glGenFramebuffers)
        self._canvas, self._canvas_size = self._generate(gl.glGenRenderbuffers), (0, 0)
        self.atlas = Atlas(self, self._largest)

        gl.glBindVertexArray(self._array)
        layout = ((self._vertices, gl.GL_FLOAT, False), (self._colors, gl.GL_UNSIGNED_BYTE, True))
        for location, (buffer, kind, normalised) in enumerate(layout):
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, 4, kind, normalised, 0, None)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._indices)
        gl.glBindVertexArray(0)

    def close(self) -> None:
        gl = self._gl
        self.atlas.clear()
        gl.glDeleteProgram(self._program)
        for delete, name in (
            (gl.glDeleteVertexArrays, self._array),
            (gl.glDeleteBuffers, self._vertices),
            (gl.glDeleteBuffers, self._colors),
            (gl.glDeleteBuffers, self._indices),
            (gl.glDeleteFramebuffers, self._framebuffer),
            (gl.glDeleteRenderbuffers, self._canvas),
        ):
            delete(1, gl.GLuint(name))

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
        self.rasterise(self.prepare(frame, viewport), window, viewport)

    def prepare(self, frame: Frame, viewport: Viewport) -> Mesh:
        """The first half of `draw`, which is our own work."""
        self.atlas.collect()
        return build_mesh(frame, self.atlas, (viewport.width, viewport.height))

    def rasterise(self, mesh: Mesh, window: tuple[int, int], viewport: Viewport) -> None:
        """The second half of `draw`, which is the driver's."""
        gl = self._gl
        gl.glViewport(*_from_bottom(viewport, window))
        gl.glUseProgram(self._program)
        gl.glUniform4f(self._to_clip, 2 / viewport.width, -2 / viewport.height, -1, 1)
        gl.glBindVertexArray(self._array)
        for buffer, data in ((self._vertices, mesh.vertices), (self._colors, mesh.colors)):
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
            gl.glBufferData(gl.GL_ARRAY_BUFFER, data.nbytes, data.ctypes.data, gl.GL_STREAM_DRAW)
        if len(mesh.vertices) > self._capacity:
            self._capacity = 2 * len(mesh.vertices)
            indices = np.arange(self._capacity, dtype=np.uint32)[:, None] * 4 + _CORNERS
            gl.glBufferData(
                gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices.ctypes.data, gl.GL_STATIC_DRAW
            )
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        for run in mesh.runs:
            self._bind(run.page, gl.GL_LINEAR if run.smooth else gl.GL_NEAREST)
            count, offset = run.count * _CORNERS.size, run.first * _CORNERS.nbytes
            gl.glDrawElements(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, offset)
        gl.glBindVertexArray(0)
        gl.glUseProgram(0)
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
                        quads = replace(frame.quads, origin=frame.quads.origin - (left, top))
                        self.draw(Frame(quads, frame.exact), part, viewport)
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
        bound, seen = self._integers(gl.GL_FRAMEBUFFER_BINDING)[0], self._integers(gl.GL_VIEWPORT)
        try:
            self._bind_canvas(size)
            yield
            gl.glFinish()
        finally:
            gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, bound)
            gl.glViewport(*seen)

    def create_page(self, size: int) -> int:
        gl = self._gl
        page = self._generate(gl.glGenTextures)
        self._bind(page, gl.GL_LINEAR)
        for wrap in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(gl.GL_TEXTURE_2D, wrap, gl.GL_CLAMP_TO_EDGE)
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, size, size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None
        )
        return page

    def write(self, page: int, x: int, y: int, pixels: Bytes) -> None:
        gl = self._gl
        area = (x, y, pixels.shape[1], pixels.shape[0])
        gl.glBindTexture(gl.GL_TEXTURE_2D, page)
        gl.glPixelStorei(gl.GL_UNPACK_ALIGNMENT, 1)
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, 0)
        gl.glTexSubImage2D(
            gl.GL_TEXTURE_2D, 0, *area, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data
        )

    def delete_page(self, page: int) -> None:
        self._gl.glDeleteTextures(1, self._gl.GLuint(page))

    def _bind(self, page: int, sampling: int) -> None:
        gl = self._gl
        gl.glBindTexture(gl.GL_TEXTURE_2D, page)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, sampling)
        gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MAG_FILTER, sampling)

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

    def _link(self) -> int:
        gl = self._gl
        program: int = gl.glCreateProgram()
        sources = {gl.GL_VERTEX_SHADER: _VERTEX_SHADER, gl.GL_FRAGMENT_SHADER: _FRAGMENT_SHADER}
        for kind, source in sources.items():
            shader = gl.glCreateShader(kind)
            text = ctypes.c_char_p(source.encode())
            lines = ctypes.cast(ctypes.pointer(text), ctypes.POINTER(ctypes.POINTER(gl.GLchar)))
            gl.glShaderSource(shader, 1, lines, None)
            gl.glCompileShader(shader)
            gl.glAttachShader(program, shader)
            gl.glDeleteShader(shader)
        gl.glLinkProgram(program)
        linked = gl.GLint()
        gl.glGetProgramiv(program, gl.GL_LINK_STATUS, linked)
        if not linked.value:
            raise NoContextError("the OpenGL driver is older than 3.3")
        return program

    def _generate(self, function: Any) -> int:
        name = self._gl.GLuint()
        function(1, name)
        return int(name.value)

    def _integers(self, name: int) -> list[int]:
        values = (self._gl.GLint * 4)()
        self._gl.glGetIntegerv(name, values)
        return list(values)


def _from_bottom(viewport: Viewport, window: tuple[int, int]) -> tuple[int, int, int, int]:
    bottom = window[1] - viewport.top - viewport.height
    return viewport.left, bottom, viewport.width, viewport.height
