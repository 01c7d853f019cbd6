"""What a game needs of the machine that it runs on. A backend is one of each of these."""

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol, TypeAlias

from PIL import Image

from ecs_hyperview.assets.sounds.decoders import OpenDecoder
from ecs_hyperview.backends.network import Network
from ecs_hyperview.graphics.opengl.table import Gl
from ecs_hyperview.kernel.mixing.table import VoiceTable

PACKED_ICON = "hyperview-icon.png"
"""The picture that `hyperview export desktop` packs, which a window starts with as its icon."""
SYSTEM_CURSORS = ("default", "crosshair", "hand", "text", "hidden")

Cursor: TypeAlias = str | tuple[Image.Image, int, int]
"""One of those, or a picture with the x and y of its hotspot."""


class NoWindowError(Exception):
    """This machine cannot show a window. The message says why."""


class LoopDetached(BaseException):
    """Raised by a window's loop that cannot wait. Whoever catches it calls `frame` from then on."""

    def __init__(self, frame: Callable[[], bool]) -> None:
        self.frame = frame
        self.cleanup = ExitStack()
        """Ends the run, once `frame` has returned False or raised."""


class Listener(Protocol):
    """What a window reports to."""

    def control(self, name: str, level: float) -> None:
        """A key, button, trigger or stick moved to a level from 0 to 1."""

    def pointer(self, x: float, y: float, size: tuple[int, int]) -> None:
        """The pointer is at this pixel, from the top left, of a window of `size` pixels."""

    def touch(self, finger: int, x: float, y: float, size: tuple[int, int], is_down: bool) -> None:
        """A finger is on the screen at this pixel, or has just left it there."""

    def wheel(self, notches: float) -> None:
        """The mouse wheel turned; away from the player is positive."""

    def text(self, characters: str) -> None:
        """The player typed."""

    def layout(self, labels: dict[str, str]) -> None:
        """The keys at these places have these labels now. An unknown one is empty."""

    def focus_lost(self) -> None:
        """Keys that are down will not report their release."""

    def resumed(self) -> None:
        """The window was hidden, and the time since the last frame is not the game's."""

    def fullscreen_ended(self) -> None:
        """The system has left full screen, unasked."""

    def closed(self) -> None:
        """The player asked to close the window."""


class Pads(Protocol):
    """The gamepads. Their controls go to the window's listener."""

    wants_pad: Callable[[int], bool]

    @property
    def connected(self) -> Sequence[int]: ...
    def rumble(self, player: int | None, strength: float, seconds: float) -> None: ...
    def free(self, player: int) -> None: ...


class Window(Protocol):
    """Shows frames, and is where input comes from."""

    clipboard: str

    @property
    def gl(self) -> Gl: ...
    @property
    def gamepads(self) -> Pads | None: ...
    def set_title(self, title: str) -> None: ...
    def set_icon(self, icon: Image.Image) -> None: ...
    def set_cursor(self, cursor: Cursor) -> None: ...
    def toggle_fullscreen(self) -> None: ...
    def close(self) -> None: ...
    def set_typing(self, typing: bool) -> None:
        """Says whether a text field is being edited."""

    def show(self, draw: Callable[[tuple[int, int]], None]) -> None:
        """Calls `draw(size)` with the window's context current, and shows the result."""

    def loop(self, listener: Listener, frame: Callable[[], bool]) -> None:
        """Reports events to `listener`, and calls `frame` once a refresh until it returns False."""


class Speaker(Protocol):
    """Plays one table of voices at a time. Its `device` is None while nothing can be heard."""

    @property
    def device(self) -> object: ...
    def update(self) -> None: ...
    def hear(self, table: VoiceTable, feed: Callable[[], None]) -> None:
        """Plays a table, and calls `feed` often enough that its music never runs dry."""


class Files(Protocol):
    """The player's saves and options. `disk.py` is one, and says what each function does."""

    def data_folder(self, name: str) -> Path: ...
    def read(self, path: Path, kind: str) -> bytes: ...
    def write(self, path: str | os.PathLike[str], data: bytes) -> None: ...
    def keeps_writes(self) -> bool: ...
    def make_folder(self, folder: Path) -> None: ...
    def updating(self, path: Path) -> AbstractContextManager[Callable[[Path, str], bytes]]: ...
    def modified_at(self, path: Path) -> datetime | None: ...
    def rename(self, path: Path, new: Path) -> None: ...
    def delete(self, path: Path) -> None: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Backend:
    """One kind of machine. Nothing is opened until it is asked for."""

    open_window: Callable[[tuple[int, int], str], Window]
    """Takes a size and a title. Raises NoWindowError."""
    opengl: Callable[[], AbstractContextManager[Gl]]
    """Makes some context current for a block, window or not. Raises NoContextError."""
    speaker: Callable[[], Speaker]
    open_decoder: OpenDecoder
    files: Files
    languages: Callable[[], list[str]]
    """The codes of those that the player's system prefers, the most wanted first."""
    network: Callable[[], Network]
    alert: Callable[[str, str], None] | None
    """Shows a title and a message to a player who has no console. None if nobody is there."""
    page_url: Callable[[], str] = str
    """The address of the page that the game is in, with its `#` part. Empty if there is none."""
