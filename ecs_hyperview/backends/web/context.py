"""WebGL 2, through the OpenGL functions that Emscripten lays over it."""

import contextlib
import ctypes
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any

from ecs_hyperview.graphics.opengl.table import Gl, NoContextError

_NUMBERS = frozenset((int, float, bool))


@functools.cache
def table() -> Gl:
    """The page's one context."""
    page = sys.modules.get("_page")
    if page is None or not (context := page.openContext()):
        raise NoContextError("this browser has no WebGL 2")

    def find(name: str) -> Any:
        if name == "glGetUniformfv":
            return _no_initialiser
        if name.startswith("GL_"):
            return getattr(context, name.removeprefix("GL_"))
        return _taking_ctypes(page.glFunction(name))

    return Gl(find, is_es=True)


@contextlib.contextmanager
def any_context() -> Iterator[Gl]:
    yield table()


def _no_initialiser(program: int, location: int, numbers: Any) -> None:
    """Every uniform starts at 0 in GLSL ES, and Emscripten's own function ends the interpreter."""
    ctypes.memset(numbers, 0, ctypes.sizeof(numbers))


def _taking_ctypes(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        return function(*[it if type(it) in _NUMBERS else _number(it) for it in arguments])

    return call


def _number(value: Any) -> float:
    """An argument as WebAssembly takes it, in which a pointer is a number."""
    if isinstance(value, ctypes.c_int | ctypes.c_uint | ctypes.Array):
        return ctypes.addressof(value)
    if hasattr(value, "item"):  # One of numpy's.
        return float(value)
    return ctypes.cast(value, ctypes.c_void_p).value or 0
