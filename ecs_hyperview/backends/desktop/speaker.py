"""The audio device, through miniaudio. It is the process's, and opens with the first sound."""

import atexit
import contextlib
import functools
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from ecs_hyperview.kernel.mixing.columns import RATE
from ecs_hyperview.kernel.mixing.table import VoiceTable

PERIOD_MILLISECONDS = 20
PERIODS = 2
UNCOMPILED_PERIOD_MILLISECONDS = 100
"""A callback in Python has to wait its turn, so it needs more in hand."""
FEED_SECONDS = 0.1
RETRY_FRAMES = 120
"""How long after the device has gone it is tried again."""
MAX_RETRY_FRAMES = 3600
"""The longest wait between searches where there has been no device."""


class NoDeviceError(Exception):
    """Nothing can play sound. The message says why."""


class Device:
    """The system's default output, playing from the moment that it is made."""

    def __init__(
        self, callback: int, mix: Callable[[int], Any], backend: str | None = None
    ) -> None:
        """`callback` is the address of a C function, or 0 to have `mix` called instead."""
        # The bare binding. `miniaudio` adds nothing that we use, and takes 30 ms to import.
        from _miniaudio import ffi, lib

        lib.init_miniaudio()

        def from_python(_device: object, out: Any, _input: object, count: int) -> None:
            ffi.buffer(out, count * 8)[:] = mix(count).tobytes()

        config = lib.ma_device_config_init(lib.ma_device_type_playback)
        config.sampleRate, config.playback.channels = RATE, 2
        config.playback.format = lib.ma_format_f32
        kind = ffi.typeof(config.dataCallback)
        self._callback = ffi.cast(kind, callback) if callback else ffi.callback(kind, from_python)
        config.dataCallback = self._callback
        config.periodSizeInMilliseconds = (
            PERIOD_MILLISECONDS if callback else UNCOMPILED_PERIOD_MILLISECONDS
        )
        config.periods = PERIODS
        self._lib, self._device = lib, ffi.new("ma_device *")
        only = [getattr(lib, f"ma_backend_{backend}")] if backend else []
        with _without_alsa_messages():
            result = lib.ma_device_init_ex(
                only or ffi.NULL, len(only), ffi.NULL, ffi.addressof(config), self._device
            )
        if result != lib.MA_SUCCESS:
            raise NoDeviceError("no device was found")
        found = self._device.pContext.backend
        self.driver: str = ffi.string(lib.ma_get_backend_name(found)).decode()
        is_dummy = found == lib.ma_backend_null and not backend
        if is_dummy or lib.ma_device_start(self._device) != lib.MA_SUCCESS:
            self.close()
            raise NoDeviceError("no device was found")

    @property
    def playing(self) -> bool:
        return bool(self._lib.ma_device_is_started(self._device))

    def close(self) -> None:
        self._lib.ma_device_uninit(self._device)


class DeviceSpeaker:
    """Keeps a device open for one table of voices at a time, and is silent without one."""

    def __init__(self) -> None:
        self.device: Device | None = None
        self._table = VoiceTable()
        self._feed: Callable[[], None] = lambda: None
        self._frames_to_retry = self._backoff = 0
        self._was_lost = False
        self._closing = threading.Event()
        self._feeder: threading.Thread | None = None

    def hear(self, table: VoiceTable, feed: Callable[[], None]) -> None:
        """`feed` is called from a thread, so music outlasts a long load."""
        self._table, self._feed = table, feed
        table.listen()
        if self.device is None and not self._frames_to_retry:
            self._open()

    def update(self) -> None:
        """Call once a frame. Notices a device that has gone, and takes it up when it is back."""
        if self.device is not None and not self.device.playing:
            self.device.close()
            self.device, self._frames_to_retry = None, RETRY_FRAMES
            if not self._was_lost:
                self._was_lost = True
                warnings.warn("playing without sound: the device has gone", stacklevel=2)
        elif self._frames_to_retry:
            self._frames_to_retry -= 1
            if not self._frames_to_retry:
                self._open()

    def close(self) -> None:
        self._closing.set()
        if self._feeder is not None:
            self._feeder.join()
        if self.device is not None:
            self.device.close()
            self.device = None

    def _open(self) -> None:
        try:
            self.device = Device(self._table.listen(), lambda count: self._table.mix(count))
        except Exception as error:  # No way for a driver to fail is a reason to end a game.
            if not (self._was_lost or self._backoff or isinstance(error, NoDeviceError)):
                warnings.warn(f"playing without sound: {error}", stacklevel=2)
            # Searching can make a frame late, so a machine that never had sound is tried seldom.
            self._backoff = min(2 * self._backoff or RETRY_FRAMES, MAX_RETRY_FRAMES)
            self._frames_to_retry = RETRY_FRAMES if self._was_lost else self._backoff
            return
        if self._feeder is None:
            self._feeder = threading.Thread(target=self._keep_fed, name="music", daemon=True)
            self._feeder.start()

    def _keep_fed(self) -> None:
        while not self._closing.wait(FEED_SECONDS):
            self._feed()


@functools.cache
def speaker() -> DeviceSpeaker:
    """The process's one speaker."""
    atexit.register((made := DeviceSpeaker()).close)
    return made


def driver_name() -> str:
    """What sound would be played through."""
    table = VoiceTable()
    try:
        device = Device(0, table.mix)
    except NoDeviceError as error:
        return f"none: {error}"
    device.close()
    return f"{device.driver}, through miniaudio"


@contextlib.contextmanager
def _without_alsa_messages() -> Iterator[None]:
    """ALSA prints a dozen lines for each sound card that is not there."""
    with contextlib.ExitStack() as undo:
        if sys.platform == "linux":
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:
                undo.callback(os.close, kept := os.dup(2))
                undo.callback(os.dup2, kept, 2)
                os.dup2(nowhere.fileno(), 2)
        yield
