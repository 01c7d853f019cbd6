"""Draws the runs of a mesh into the bound framebuffer."""

import ctypes
from typing import Any

import numpy as np

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.graphics.mesh import DrawCall, Mesh
from ecs_hyperview.graphics.opengl.programs import Program, Programs
from ecs_hyperview.graphics.opengl.table import Gl
from ecs_hyperview.graphics.opengl.textures import GlTextures, generate
from ecs_hyperview.graphics.pictures import Figures, LoneBitmap, Surface

_CORNERS = np.array([0, 1, 2, 0, 2, 3], np.uint32)

_BLENDS = {
    "normal": ("ONE", "ONE_MINUS_SRC_ALPHA", "ONE", "ONE_MINUS_SRC_ALPHA"),
    "add": ("ONE", "ONE", "ZERO", "ONE"),
    "multiply": ("DST_COLOR", "ONE_MINUS_SRC_ALPHA", "ZERO", "ONE"),
    "screen": ("ONE", "ONE_MINUS_SRC_COLOR", "ONE", "ONE_MINUS_SRC_ALPHA"),
}
"""What multiplies the new colour and the old, and then their alphas."""

Held = dict[Surface | Figures, int]
"""The texture of each surface and table of one draw."""


class RunDrawer:
    """Owns the vertex buffers and the programs."""

    def __init__(self, gl: Gl, textures: GlTextures) -> None:
        self._gl, self._textures, self._programs = gl, textures, Programs(gl)
        self._programs.ours(None, False, False)
        self._blends = {k: [getattr(gl, f"GL_{name}") for name in v] for k, v in _BLENDS.items()}
        self._array = generate(gl, gl.glGenVertexArrays)
        self._buffers = [generate(gl, gl.glGenBuffers) for _ in range(4)]
        self._capacity = 0
        vertices, colors, extra, indices = self._buffers
        gl.glBindVertexArray(self._array)
        layout = (
            (vertices, gl.GL_FLOAT, False, 0, 0),
            (colors, gl.GL_UNSIGNED_BYTE, True, 0, 0),
            (extra, gl.GL_FLOAT, False, 32, 0),
            (extra, gl.GL_FLOAT, False, 32, 16),
        )
        for location, (buffer, *form) in enumerate(layout):
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, 4, *form)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, indices)
        gl.glBindVertexArray(0)

    def close(self) -> None:
        gl = self._gl
        self._programs.close()
        gl.glDeleteVertexArrays(1, ctypes.c_uint(self._array))
        for buffer in self._buffers:
            gl.glDeleteBuffers(1, ctypes.c_uint(buffer))

    def draw(self, mesh: Mesh, to_clip: tuple[float, ...], held: Held) -> None:
        """`to_clip` scales and then shifts the mesh's pixels to the viewport's -1 to 1."""
        gl = self._gl
        gl.glBindVertexArray(self._array)
        self._upload(mesh)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_CULL_FACE)
        gl.glEnable(gl.GL_BLEND)
        gl.glActiveTexture(gl.GL_TEXTURE0)
        state: object = None
        try:
            for run in mesh.runs:
                kind = run.source.kind if isinstance(run.source, Figures) else None
                if state != (kind, run.style) or run.style.shader:
                    state = kind, run.style
                    self._prepare(run, mesh, to_clip, held)
                self._textures.bind(self._texture(run.source, held), run.smooth and not kind)
                count, offset = run.length * _CORNERS.size, run.first * _CORNERS.nbytes
                gl.glDrawElements(gl.GL_TRIANGLES, count, gl.GL_UNSIGNED_INT, offset)
        finally:
            gl.glActiveTexture(gl.GL_TEXTURE0)
            gl.glBindVertexArray(0)
            gl.glUseProgram(0)

    def _upload(self, mesh: Mesh) -> None:
        gl = self._gl
        for buffer, data in zip(
            self._buffers, (mesh.vertices, mesh.colors, mesh.extra), strict=False
        ):
            if data is not None:
                gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
                gl.glBufferData(
                    gl.GL_ARRAY_BUFFER, data.nbytes, data.ctypes.data, gl.GL_STREAM_DRAW
                )
        switch = (
            gl.glDisableVertexAttribArray if mesh.extra is None else gl.glEnableVertexAttribArray
        )
        switch(2)
        switch(3)
        if len(mesh.vertices) > self._capacity:
            self._capacity = 2 * len(mesh.vertices)
            indices = np.arange(self._capacity, dtype=np.uint32)[:, None] * 4 + _CORNERS
            gl.glBufferData(
                gl.GL_ELEMENT_ARRAY_BUFFER, indices.nbytes, indices.ctypes.data, gl.GL_STATIC_DRAW
            )

    def _prepare(self, run: DrawCall, mesh: Mesh, to_clip: tuple[float, ...], held: Held) -> None:
        """Sets the blend, the program and its uniforms."""
        gl, style, source = self._gl, run.style, run.source
        lit = style.light is not None
        values: dict[str, Any] = {"hv_to_clip": to_clip, "hv_light": style.light}
        values["hv_to_share"] = (1 / mesh.size[0], 1 / mesh.size[1])
        if isinstance(source, Figures):
            program = self._programs.ours(source.kind, False, lit)
        elif style.shader is None or isinstance(source, int):
            program = self._programs.ours(None, style.flash, lit)
        else:
            straight = isinstance(source, LoneBitmap)
            program = self._programs.around(style.shader, straight, style.flash, lit)
            size = source.texels if isinstance(source, Surface) else source.pixels.shape[1::-1]
            values |= {"image_size": size, **dict(style.uniforms)}
        gl.glBlendFuncSeparate(*self._blends[style.blend])
        gl.glUseProgram(program.name)
        try:
            self._set_uniforms(program, values, held)
        except ValueError as error:
            raise BadFileError(f"shader {style.shader and style.shader.name}: {error}") from None

    def _set_uniforms(self, program: Program, values: dict[str, Any], held: Held) -> None:
        gl, unit = self._gl, 0
        for name, slot in program.slots.items():
            value = values.get(name)
            if isinstance(value, Surface | LoneBitmap):
                if slot.kind != gl.GL_SAMPLER_2D:
                    raise ValueError(f"the uniform {name} takes numbers, and not a picture")
                unit += 1
                gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
                self._textures.bind(self._texture(value, held), True)
                gl.glUniform1i(slot.location, unit)
            elif value is None and slot.kind == gl.GL_SAMPLER_2D:
                gl.glUniform1i(slot.location, 0)
            else:
                try:
                    # What is not given is reset, or it would be left from another entity.
                    self._programs.set(slot, slot.default if value is None else value)
                except ValueError as error:
                    raise ValueError(f"the uniform {name} {error}") from None
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def _texture(self, source: int | Surface | Figures | LoneBitmap, held: Held) -> int:
        if isinstance(source, int):
            return source
        if isinstance(source, LoneBitmap):
            return self._textures.lone(source)
        if isinstance(source, Figures) and source not in held:
            held[source] = self._textures.table(
                np.zeros((0, 4)) if source.table is None else source.table
            )
        return held[source]
