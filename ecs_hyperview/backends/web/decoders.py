"""Turns a sound's bytes into samples, through miniaudio compiled to WebAssembly.

The browser's own decoder cannot be waited for, holds a whole track at once, and changes its rate.
"""

import ctypes
import functools
import weakref
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ecs_hyperview.assets.sounds.containers import is_mp3, with_data_size, with_plain_xing
from ecs_hyperview.assets.sounds.decoders import BLOCK, Decoder, DecodingError, Levels


def open_decoder(data: bytes) -> Decoder:
    """It and its blocks raise DecodingError."""
    data = with_plain_xing(data) if is_mp3(data) else with_data_size(data)
    library, described = _library(), (ctypes.c_double * 3)()
    if not (handle := library.sound_open(data, len(data), described)):
        raise DecodingError
    rate, channels, length = map(int, described)

    def blocks(start: int) -> Iterator[Levels]:
        if start < length and not library.sound_seek(handle, start):
            raise DecodingError("a part of it is missing")
        return _read(handle, channels, blocks) if start < length else iter(())

    # The decoder reads `data` in place, so the finalizer keeps that alive.
    weakref.finalize(blocks, _close, handle, data)
    return Decoder(rate, channels, length, blocks)


def _close(handle: int, _data: bytes) -> None:
    _library().sound_close(handle)


def _read(handle: int, channels: int, _owner: object) -> Iterator[Levels]:
    while True:
        block = np.empty((BLOCK, channels), np.float32)
        if not (count := _library().sound_read(handle, block.ctypes.data, BLOCK)):
            return
        yield block[:count]


@functools.cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(str(Path(__file__).with_name("miniaudio.so")))
