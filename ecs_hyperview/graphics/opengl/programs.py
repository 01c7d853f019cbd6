"""Compiles shaders as they are first needed, and gives them their uniforms."""

import contextlib
import ctypes
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ecs_hyperview.errors import BadFileError
from ecs_hyperview.graphics import glsl
from ecs_hyperview.graphics.opengl.table import Gl, NoContextError
from ecs_hyperview.graphics.pictures import Formula
from ecs_hyperview.graphics.styles import ShaderSource

_LOG_BYTES = 8192

# Mesa, then NVIDIA, then AMD, Apple and Intel.
_LOG_LINE = re.compile(
    r"^(?:\d+:(\d+)\(\d+\):|\d+\((\d+)\) :|ERROR: \d+:(\d+):)\s*(.*)", re.MULTILINE
)

_SETTERS = {
    "FLOAT": ("1fv", 1),
    "INT": ("1iv", 1),
    "BOOL": ("1iv", 1),
    "UNSIGNED_INT": ("1uiv", 1),
    **{f"FLOAT_VEC{n}": (f"{n}fv", n) for n in (2, 3, 4)},
    **{f"{kind}_VEC{n}": (f"{n}iv", n) for n in (2, 3, 4) for kind in ("INT", "BOOL")},
    **{f"FLOAT_MAT{n}": (f"Matrix{n}fv", n * n) for n in (2, 3, 4)},
}
"""For each type of uniform, the end of its function's name, and the numbers in one."""


@dataclass(frozen=True, slots=True)
class UniformSlot:
    """A uniform of a program."""

    location: int
    kind: int
    length: int
    """Of its array, or 1."""
    default: tuple[float, ...]
    """The numbers that it has in the source."""


@dataclass(frozen=True, slots=True)
class Program:
    name: int
    slots: dict[str, UniformSlot]


class Programs:
    """The programs of one context."""

    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._setters = {getattr(gl, f"GL_{kind}"): how for kind, how in _SETTERS.items()}
        self._known: dict[tuple[object, ...], Program] = {}
        self._errors: dict[ShaderSource, str] = {}

    def close(self) -> None:
        for program in self._known.values():
            self._gl.glDeleteProgram(program.name)
        self._known.clear()

    def ours(self, figure: Formula | None, flash: bool, lit: bool) -> Program:
        key = (figure, flash, lit)
        if key not in self._known:
            try:
                self._known[key] = self._link(glsl.fragment(*key))
            except ValueError as error:
                raise NoContextError("the OpenGL driver is older than 3.3") from error
        return self._known[key]

    def around(self, shader: ShaderSource, straight: bool, flash: bool, lit: bool) -> Program:
        """A game's shader. If it was reloaded and does not compile, the last that did."""
        if (key := (shader, straight, flash, lit)) not in self._known:
            if shader not in self._errors:
                try:
                    self._known[key] = self._link(glsl.fragment_around(*key))
                except ValueError as problem:
                    self._errors[shader] = _explained(shader, str(problem))
                    if shader.previous is not None:
                        warnings.warn(self._errors[shader], RuntimeWarning, stacklevel=1)
            if shader in self._errors:
                if shader.previous is not None:
                    with contextlib.suppress(BadFileError):
                        return self.around(shader.previous, straight, flash, lit)
                raise BadFileError(self._errors[shader])
        return self._known[key]

    def set(self, slot: UniformSlot, values: Sequence[float]) -> None:
        """Gives a uniform of the current program its numbers. Raises ValueError for too few."""
        if slot.kind not in self._setters:
            raise ValueError("takes the name of a picture, and not numbers")
        ending, width = self._setters[slot.kind]
        # A compiler may shorten an array whose end is not used, so spare numbers are no error.
        if len(values) % width or not values:
            raise ValueError(f"takes numbers {width} at a time, but has {len(values)}")
        values = (*values, *slot.default[len(values) :])
        kind: Any = {"f": ctypes.c_float, "i": ctypes.c_int}[ending[-2]]
        kind = ctypes.c_uint if ending == "1uiv" else kind
        numbers = values if ending[-2] == "f" else np.clip(values, -(2**31), 2**31 - 1).astype(int)
        count, transpose = min(len(values) // width, slot.length), [False] * ("Matrix" in ending)
        setter = getattr(self._gl, f"glUniform{ending}")
        setter(slot.location, count, *transpose, (kind * len(values))(*numbers))

    def _link(self, fragment: str) -> Program:
        """Raises ValueError with the driver's log."""
        program = link(self._gl, glsl.VERTEX, fragment)
        return Program(program, self._slots(program))

    def _slots(self, program: int) -> dict[str, UniformSlot]:
        gl = self._gl
        count, length, kind = ctypes.c_int(), ctypes.c_int(), ctypes.c_uint()
        name, numbers, slots = ctypes.create_string_buffer(256), (ctypes.c_float * 16)(), {}
        gl.glGetProgramiv(program, gl.GL_ACTIVE_UNIFORMS, count)
        for number in range(count.value):
            gl.glGetActiveUniform(program, number, len(name), None, length, kind, name)
            bare, default = name.value.removesuffix(b"[0]"), []
            for index in range(length.value if kind.value in self._setters else 0):
                item = b"%s[%d]" % (bare, index) if index else bare
                gl.glGetUniformfv(program, gl.glGetUniformLocation(program, item), numbers)
                default += numbers[: self._setters[kind.value][1]]
            location = gl.glGetUniformLocation(program, name)
            if location >= 0 and (default or kind.value == gl.GL_SAMPLER_2D):
                slots[bare.decode()] = UniformSlot(location, kind.value, length.value, (*default,))
        return slots


def _explained(shader: ShaderSource, log: str) -> str:
    """The first error of a driver's log, with its file and line."""
    found = list(_LOG_LINE.finditer(log))
    if error := next((f for f in found if not f[4].startswith("warning")), None):
        line = min(int(error[1] or error[2] or error[3]), len(shader.text.splitlines()))
        return f"shader {shader.name}, line {line}: {error[4].removeprefix('error: ').strip()}"
    return f"shader {shader.name}: {' '.join(log.split())}"


def link(gl: Gl, vertex: str, fragment: str) -> int:
    """Makes a program. Raises ValueError with the driver's log."""
    program: int = gl.glCreateProgram()
    log, done = ctypes.create_string_buffer(_LOG_BYTES), ctypes.c_int()
    for kind, source in ((gl.GL_VERTEX_SHADER, vertex), (gl.GL_FRAGMENT_SHADER, fragment)):
        shader = gl.glCreateShader(kind)
        text = ctypes.c_char_p((glsl.for_es(source) if gl.is_es else source).encode())
        lines = ctypes.cast(ctypes.pointer(text), ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))
        gl.glShaderSource(shader, 1, lines, None)
        gl.glCompileShader(shader)
        gl.glGetShaderiv(shader, gl.GL_COMPILE_STATUS, done)
        gl.glGetShaderInfoLog(shader, _LOG_BYTES, None, log)
        gl.glAttachShader(program, shader)
        gl.glDeleteShader(shader)
    if done.value:
        gl.glLinkProgram(program)
        gl.glGetProgramiv(program, gl.GL_LINK_STATUS, done)
        gl.glGetProgramInfoLog(program, _LOG_BYTES, None, log)
    if not done.value:
        gl.glDeleteProgram(program)
        raise ValueError(log.value.decode(errors="replace"))
    return program
