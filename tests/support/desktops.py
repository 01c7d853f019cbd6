"""Windows and macOS, on any system: pyglet's own code for them, over a fake operating system.

The methods under test are compiled from the installed pyglet's source. Only what they call in the
system is written here, from Microsoft's and Apple's documented behaviour.
"""
# ruff: noqa: SLF001

import __future__

import ast
import contextlib
import ctypes
import functools
import runpy
import sys
from collections import deque
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from ecs_hyperview.backends.desktop import cocoa, win32, window
from ecs_hyperview.backends.desktop.context import load_app


@functools.cache
def _source(module):
    import pyglet

    return (Path(pyglet.__file__).parent / module).read_text("utf-8")


def lift(module, names, scope):
    """pyglet's functions and methods of these names, which see `scope` as their globals."""
    found = {}
    for node in ast.walk(ast.parse(_source(module))):
        if isinstance(node, ast.FunctionDef) and node.name in names.split():
            node.decorator_list = [d for d in node.decorator_list if "Win32" in ast.unparse(d)]
            code = compile(ast.unparse(node), module, "exec", __future__.annotations.compiler_flag)
            exec(code, scope, found)
    assert len(found) == len(names.split()), f"{module} has changed"
    return found


def constants_of(module):
    """The plain numbers that a module of pyglet defines, which cannot be imported here."""
    values = {}
    for node in ast.parse(_source(module)).body:
        if isinstance(node, ast.Assign):
            with contextlib.suppress(NameError):
                exec(ast.unparse(node), values)
    return values


def from_c(function):
    """As the system calls Python: through ctypes, which lets no exception out."""
    return ctypes.CFUNCTYPE(None)(function)


class Log:
    """A window's listener."""

    def __init__(self):
        self.controls, self.notches, self.labels, self.is_closed = [], [], {}, False

    def control(self, name, level):
        self.controls.append(("+" if level else "-") + name)

    def layout(self, labels):
        self.labels = labels

    def wheel(self, notches):
        self.notches.append(notches)

    def closed(self):
        self.is_closed = True

    def pointer(self, *_):
        pass

    text = focus_lost = pointer


class FakeSystem:
    """A queue of events, and our Window on top of pyglet's loop and window for that system."""

    def __init__(self, monkeypatch, platform):
        try:
            load_app()
        except ImportError:
            pytest.skip("pyglet's windows need an OpenGL library")
        import pyglet

        self.pyglet, self.patch, self.queue, self.log = pyglet, monkeypatch, deque(), Log()
        self.flips = 0
        screen = SimpleNamespace(width=1440, height=900, get_scale=lambda: 1, restore_mode=int)
        display = SimpleNamespace(get_default_screen=lambda: screen)
        system = self

        class Base(pyglet.window.BaseWindow):
            def __init__(self, width, height, *_, **__):
                self._width, self._height, self._screen = width, height, screen
                self._enable_event_queue = False
                system.native = self

            def flip(self):
                system.flips += 1

            def get_location(self):
                return 0, 0

            def _nothing(self, *_):
                pass

            switch_to = dispatch_pending_events = set_location = _recreate = __del__ = _nothing

        Base.__abstractmethods__ = frozenset()
        monkeypatch.delenv("HYPERVIEW_HEADLESS", raising=False)
        monkeypatch.setattr(window, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(window, "Gamepads", MagicMock())
        monkeypatch.setattr(pyglet.display, "get_display", lambda: display)
        monkeypatch.setattr(pyglet.window, "Window", self.window_class(Base))
        monkeypatch.setattr(pyglet.app, "platform_event_loop", self.event_source())
        monkeypatch.setattr(pyglet.app, "event_loop", self.event_loop())
        self.window = window.PygletWindow((800, 600), "fake")
        monkeypatch.setattr(pyglet.app, "windows", [self.native])

    def event_loop(self):
        return self.pyglet.app.base.EventLoop()

    def play(self, frame=None):
        """Runs frames until the queue is empty. Returns the controls reported, as "+a -a"."""
        self.window.loop(self.log, frame or (lambda: bool(self.queue)))
        return " ".join(self.log.controls)


class FakeWindows(FakeSystem):
    FRENCH = {0x10: "A", 0x11: "Z", 0x1E: "Q", 0x27: "M", 0x28: "ù", 0x1A: "^"}  # noqa: RUF012

    def __init__(self, monkeypatch):
        self.constants = SimpleNamespace(**constants_of("libs/win32/constants.py"))
        self.pad_events = 0
        self.user32 = user32 = MagicMock()
        user32.GetKeyState.return_value = 0
        user32.MapVirtualKeyW = lambda code, how: {(0x25, 0): 0x4B}.get((code, how), code)
        user32.ToUnicode = self._to_unicode
        user32.MsgWaitForMultipleObjects = self._wait
        user32.PeekMessageW = lambda *_: bool(self.queue)
        user32.DispatchMessageW = lambda _: from_c(self.queue.popleft())()
        monkeypatch.setattr(win32, "_user32", lambda: user32)
        super().__init__(monkeypatch, "win32")

    def _to_unicode(self, _key, code, _state, text, *_):
        text.value = self.FRENCH.get(code, "").lower()
        return -1 if text.value == "^" else len(text.value)

    def _wait(self, pads, *_):
        """A signalled handle goes before the window's messages."""
        return 0 if self.pad_events else pads if self.queue else self.constants.WAIT_TIMEOUT

    def _read_pad(self):
        self.pad_events -= 1

    def window_class(self, base):
        from pyglet.window import _PlatformEventHandler, key

        scope = {"constants": self.constants, "key": key, "_user32": self.user32, "chmap": {}}
        scope |= {"Win32EventHandler": _PlatformEventHandler, "_motion_map": {}}
        scope["keymap"] = {letter: letter + 32 for letter in range(65, 91)} | {27: key.ESCAPE}
        methods = lift("window/win32/__init__.py", "_event_key _get_modifiers", scope)
        state = {"_keyboard_state": {0x2A: False, 0x36: False}, "_exclusive_keyboard": False}
        return type("Win32Window", (base,), methods | state)

    def event_source(self):
        scope = {"constants": self.constants, "_user32": self.user32}
        scope |= {"types": MagicMock(), "ctypes": MagicMock()}
        methods = lift("app/win32.py", "step set_timer", scope)
        state = {"_wait_objects": [(None, self._read_pad)], "_wait_objects_n": 1}
        state |= {"_wait_objects_array": None, "_timer": 1, "_timer_proc": None, "notify": int}
        return type("Win32EventLoop", (self.pyglet.app.base.PlatformEventLoop,), methods | state)()

    def key(self, scan, virtual_key, down, repeat=False):
        """`scan` has 0x100 set for an extended key."""
        message = self.constants.WM_KEYDOWN if down else self.constants.WM_KEYUP
        details = scan << 16 | (repeat or not down) << 30 | (not down) << 31
        # As Win32Window's constructor finds them.
        methods = [getattr(self.native, name) for name in self.native._platform_event_names]
        (handler,) = [method for method in methods if message in method._platform_event_data]
        self.queue.append(lambda: handler(message, virtual_key, details))

    def move_mouse(self):
        self.queue.append(lambda: self.native.dispatch_event("on_mouse_motion", 1, 1, 0, 0))

    def drag_window(self, ticks):
        """Windows keeps the thread until the drag ends, and calls only a timer."""

        def drag():
            self.pyglet.app.event_loop.enter_blocking()
            for _ in range(ticks):
                from_c(self.pyglet.app.platform_event_loop._timer_func)()
            self.pyglet.app.event_loop.exit_blocking()

        self.queue.append(drag)


class FakeMac(FakeSystem):
    """With a Retina display and a Russian layout. It is its own NSApplication."""

    RUSSIAN = {0x0D: "ц", 0x00: "ф", 0x29: "ж"}  # noqa: RUF012

    def __init__(self, monkeypatch, apple_silicon=False):
        self.apple_silicon, self.current, self.terminated = apple_silicon, None, False
        self.delegate_methods = methods = {}
        self.masks = constants_of("libs/darwin/cocoapy/cocoalibs.py")
        self.cocoapy = SimpleNamespace(**self.masks, cfstring_to_string=str)
        self.cocoapy.NSDefaultRunLoopMode = None

        def method(encoding):
            assert encoding == b"Q@"
            return lambda function: methods.update({function.__name__: function})

        delegate = SimpleNamespace(_AppDelegate=SimpleNamespace(method=method))
        modules = {
            "pyglet.app.cocoa": SimpleNamespace(_AppDelegate_Implementation=delegate),
            "pyglet.libs.darwin.cocoapy": SimpleNamespace(NSUIntegerEncoding=b"Q"),
        }
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        carbon = MagicMock(UCKeyTranslate=self._translate)
        monkeypatch.setattr(cocoa, "_carbon", lambda: carbon)
        asking = functools.cache(cocoa._ask_before_terminating.__wrapped__)
        monkeypatch.setattr(cocoa, "_ask_before_terminating", asking)
        super().__init__(monkeypatch, "darwin")

    def _translate(self, _layout, code, _action, _mods, _kind, _opts, _dead, _room, length, text):
        if code in self.RUSSIAN:
            text[0], length[0] = ord(self.RUSSIAN[code]), 1
        return 0

    def window_class(self, base):
        from pyglet.window import key

        tables = runpy.run_path(str(Path(self.pyglet.__file__).parent / "libs/darwin/quartzkey.py"))
        masks = {key.LSHIFT: "LeftShift", key.LCOMMAND: "LeftCommand", key.CAPSLOCK: "AlphaShift"}
        scope = {**tables, "cocoapy": self.cocoapy, "getMousePosition": lambda *_: (1, 1)}
        scope["maskForKey"] = {k: self.masks[f"NS{name}KeyMask"] for k, name in masks.items()}
        names = "getSymbol getModifiers getMouseDelta keyDown_ keyUp_ flagsChanged_ scrollWheel_"
        scope |= lift("window/cocoa/pyglet_view.py", names, scope)
        self.view = scope
        scope = {"pyglet": self.pyglet}
        methods = lift("window/cocoa/__init__.py", "get_size", scope)
        methods |= {"scale": 2, "get_framebuffer_size": lambda w: (2 * w._width, 2 * w._height)}
        return type("CocoaWindow", (base,), methods)

    def _lift_class(self, name, wanted, base):
        app = self.pyglet.app
        scope = {"AutoReleasePool": contextlib.nullcontext, "cocoapy": self.cocoapy, "app": app}
        scope |= {"NSDate": MagicMock(), "NSTimer": MagicMock(), "get_selector": str}
        state = {"NSApp": self, "_timer": None, "appdelegate": None, "notify": int}
        return type(name, (base,), lift("app/cocoa.py", wanted, scope) | state)()

    def event_source(self):
        wanted = "step nsapp_start nsapp_step nsapp_stop"
        return self._lift_class("Cocoa", wanted, self.pyglet.app.base.PlatformEventLoop)

    def event_loop(self):
        if not self.apple_silicon:
            return super().event_loop()
        return self._lift_class("Alternate", "run exit", self.pyglet.app.base.EventLoop)

    def nextEventMatchingMask_untilDate_inMode_dequeue_(self, *_):
        self.current = self.queue.popleft() if self.queue else None
        return self.current

    def currentEvent(self):
        return self.current

    def sendEvent_(self, event):
        from_c(event.deliver)()

    def run(self):
        self.running = True
        while self.running:
            while event := self.nextEventMatchingMask_untilDate_inMode_dequeue_():
                self.sendEvent_(event)
            from_c(self.pyglet.app.platform_event_loop.nsapp_step)()

    def stop_(self, _):
        self.running = False

    def _nothing(self, *_):
        pass

    updateWindows = delegate = setDelegate_ = _nothing

    def _post(self, kind, method, **answers):
        answers = {"type": kind, "modifierFlags": 0, "isARepeat": False, **answers}
        event = SimpleNamespace(**{k: lambda v=v: v for k, v in answers.items()})
        view = SimpleNamespace(_window=self.native)
        event.deliver = method if callable(method) else lambda: self.view[method](view, event)
        self.queue.append(event)

    def key(self, code, typed, down):
        method = "keyDown_" if down else "keyUp_"
        self._post(10 if down else 11, method, keyCode=code, charactersIgnoringModifiers=typed)

    def modifier(self, code, *now_down):
        flags = sum(self.masks[f"NS{name}KeyMask"] for name in now_down)
        self._post(12, "flagsChanged_", keyCode=code, modifierFlags=flags)

    def move_mouse(self):
        self._post(5, lambda: self.native.dispatch_event("on_mouse_motion", 1, 1, 0, 0))

    def scroll(self, away):
        self._post(22, "scrollWheel_", deltaX=0, deltaY=away)

    def terminate(self):
        ask = self.delegate_methods.get("applicationShouldTerminate_")
        self.terminated = ask is None or ask(None, None) == 1

    def quit(self):
        self._post(10, self.terminate)
