"""Finds an OpenGL context to draw in when no window asks for the frame."""

import contextlib
import ctypes
import functools
import os
import signal
import sys
import threading
import weakref
from collections.abc import Iterator
from typing import Any

from ecs_hyperview.graphics.opengl.renderer import renderer_for
from ecs_hyperview.graphics.opengl.table import Gl, NoContextError

_EGL_DEVICES_AT_MOST = 16

_tables = weakref.WeakKeyDictionary[object, Gl]()
_lock = threading.RLock()
_owner: int | None = None
"""The process that first used OpenGL. The driver's threads do not survive a fork."""


def load_gl() -> Any:
    """Imports `pyglet.gl` in a way that needs no display. Raises ImportError without libGL."""
    global _owner
    import pyglet

    if "pyglet.gl" not in sys.modules:
        pyglet.options.shadow_window = False
        pyglet.options.debug_gl = False
    import pyglet.gl

    _owner = _owner or os.getpid()
    return pyglet.gl


def load_app() -> None:
    """Imports pyglet's loop and windows, and keeps the program's own handling of signals.

    On macOS the import makes Ctrl+C and `kill` end the process at once, with nothing written.
    """
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        load_gl()
        import pyglet.app
        import pyglet.window  # noqa: F401
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)


def table_of(context: object) -> Gl:
    """The functions of a context, which must be current."""
    if context not in _tables:
        library = load_gl()
        try:
            renderer_for(gl := Gl(functools.partial(getattr, library)))
        except (library.lib.MissingFunctionException, library.lib.GLException) as error:
            raise NoContextError("the OpenGL driver is older than 3.3") from error
        _tables[context] = gl
    return _tables[context]


def release(context: object) -> None:
    """Deletes what this context's renderer holds. The context must be current."""
    if context is not None and (gl := _tables.pop(context, None)):
        gl.renderer.close()


@contextlib.contextmanager
def any_context() -> Iterator[Gl]:
    """Makes some context current for the block.

    It is the open window's if there is one, else EGL's, else a hidden window's.
    """
    if _owner not in (None, os.getpid()):
        raise NoContextError("OpenGL was in use before this process was forked")
    with _lock:
        gl = _try_gl()
        if gl is None:
            raise NoContextError("no OpenGL library is installed")
        main = threading.current_thread() is threading.main_thread()
        if main and gl.current_context is not None:
            yield table_of(gl.current_context)
        elif egl := _egl_context():
            with egl.current(gl):
                yield table_of(egl)
        elif main and (window := _hidden_window()):
            window.switch_to()
            yield table_of(window.context)
        else:
            raise NoContextError("neither EGL nor a display offers OpenGL 3.3")


class _EglContext:
    """A context with no surface.

    pyglet's own headless mode is chosen once, at import, and would rule out a real window later.
    """

    def __init__(self, egl: Any, display: Any) -> None:
        self._egl, self._display = egl, display
        wanted = _attributes(
            egl, EGL_SURFACE_TYPE=egl.EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE=egl.EGL_OPENGL_BIT
        )
        version = _attributes(egl, EGL_CONTEXT_MAJOR_VERSION=3, EGL_CONTEXT_MINOR_VERSION=3)
        config, found = egl.EGLConfig(), egl.EGLint()
        self._context = (
            egl.eglInitialize(display, None, None)
            and egl.eglBindAPI(egl.EGL_OPENGL_API)
            and egl.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(found))
            and found.value
            and egl.eglCreateContext(display, config, None, version)
        )
        if not self._context:
            raise NoContextError("this EGL device has no OpenGL 3.3")

    @contextlib.contextmanager
    def current(self, gl: Any) -> Iterator[None]:
        """Holds the context only for the block: a window's cannot be current beside it."""
        egl = self._egl
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        if not egl.eglMakeCurrent(self._display, None, None, self._context):
            raise NoContextError("the EGL context cannot be made current")
        # With its error checks on, pyglet refuses every call while it knows of no context.
        gl.current_context = gl.current_context or self
        try:
            yield
        finally:
            if gl.current_context is self:
                gl.current_context = None
            egl.eglMakeCurrent(self._display, None, None, None)


def _attributes(egl: Any, **values: int) -> Any:
    flat = [number for name, value in values.items() for number in (getattr(egl, name), value)]
    return (egl.EGLint * (len(flat) + 1))(*flat, egl.EGL_NONE)


@functools.cache
def _try_gl() -> Any:
    try:
        return load_gl()
    except (ImportError, OSError, AttributeError):
        return None


@functools.cache
def _egl_context() -> _EglContext | None:
    if not sys.platform.startswith("linux"):
        return None
    from pyglet.gl.lib import MissingFunctionException

    with contextlib.suppress(ImportError, OSError, MissingFunctionException):
        from pyglet.libs.egl import egl, eglext

        devices, count = (eglext.EGLDeviceEXT * _EGL_DEVICES_AT_MOST)(), egl.EGLint()
        eglext.eglQueryDevicesEXT(len(devices), devices, ctypes.byref(count))
        for device in devices[: count.value]:
            display = eglext.eglGetPlatformDisplayEXT(eglext.EGL_PLATFORM_DEVICE_EXT, device, None)
            with contextlib.suppress(NoContextError):
                return _EglContext(egl, display)
    return None


@functools.cache
def _hidden_window() -> Any:
    if sys.platform.startswith("linux") and not os.environ.get("DISPLAY"):
        return None
    try:
        load_app()
        import pyglet

        window_class: Any = pyglet.window.Window
        window = window_class(1, 1, visible=False)
    except Exception:  # Each platform has its own errors for a missing display or driver.
        return None
    # Left in this set, it would keep pyglet's own loop running after the last real window.
    pyglet.app.windows.discard(window)
    return window
