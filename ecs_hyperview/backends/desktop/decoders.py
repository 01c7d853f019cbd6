"""Turns a sound's bytes into samples, through soundfile and miniaudio."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any

import numpy as np

from ecs_hyperview.assets.sounds.containers import (
    is_flac,
    is_mp3,
    last_page_samples,
    with_data_size,
    with_plain_xing,
)
from ecs_hyperview.assets.sounds.decoders import BLOCK, Decoder, DecodingError, Levels

MAX_PACKET_SAMPLES = 8192
"""The longest block of Vorbis. Those of Opus are shorter."""
_UNKNOWN_LENGTH = 2**63 - 1


def open_decoder(data: bytes) -> Decoder:
    """It and its blocks raise DecodingError.

    MP3 and FLAC go to miniaudio. soundfile cuts short an MP3 with no Xing header, clicks between
    the blocks of one with a variable bit rate, and refuses FLAC of 12 or 20 bits or of no length.
    """
    if is_flac(data):
        return _flac(data)
    return _mp3(with_plain_xing(data)) if is_mp3(data) else _libsndfile(with_data_size(data))


def _libsndfile(data: bytes) -> Decoder:
    import soundfile  # type: ignore[import-untyped, unused-ignore]

    try:
        file = soundfile.SoundFile(BytesIO(data))
    except soundfile.SoundFileError:
        raise DecodingError from None
    is_fresh = True
    # A seek into the last page of an Ogg lands in the wrong place, so that is decoded up to.
    exact = file.frames - (last_page_samples(data) + MAX_PACKET_SAMPLES) * (file.format == "OGG")

    def blocks(start: int) -> Iterator[Levels]:
        nonlocal file, is_fresh
        try:
            if not is_fresh:  # Not every codec can seek back.
                file = soundfile.SoundFile(BytesIO(data))
            is_fresh = False
            at = file.seek(min(start, exact)) if file.seekable() and min(start, exact) > 0 else 0
            # Asked for integers, libsndfile wraps a loud OGG round and leaves a float WAV silent.
            while len(block := file.read(BLOCK, dtype="float32", always_2d=True)):
                if at + len(block) > start:
                    yield block[max(start - at, 0) :]
                at += len(block)
        except (RuntimeError, ValueError) as error:
            raise DecodingError(error) from None

    length = sum(map(len, blocks(0))) if file.frames == _UNKNOWN_LENGTH else file.frames
    return Decoder(file.samplerate, file.channels, length, blocks)


def _flac(data: bytes) -> Decoder:
    from _miniaudio import ffi, lib

    if not (opened := lib.ma_dr_flac_open_memory(data, len(data), ffi.NULL)):
        raise DecodingError
    # The decoder reads `data` in place, so the destructor keeps that alive.
    flac = ffi.gc(opened, lambda it, _=data: lib.ma_dr_flac_close(it))
    stated = flac.totalPCMFrameCount

    def blocks(start: int) -> Iterator[Levels]:
        # A seek needs the length, so without one the samples before the start are decoded.
        at = start if stated else 0
        if not lib.ma_dr_flac_seek_to_pcm_frame(flac, at):
            raise DecodingError("a part of it is missing")
        for block in _read(lib.ma_dr_flac_read_pcm_frames_f32, flac, flac.channels):
            if at + len(block) > start:
                yield block[max(start - at, 0) :]
            at += len(block)
        if at < stated:
            raise DecodingError("a part of it is missing")

    return Decoder(flac.sampleRate, flac.channels, stated or sum(map(len, blocks(0))), blocks)


def _mp3(data: bytes) -> Decoder:
    from _miniaudio import ffi, lib

    opened = ffi.new("ma_dr_mp3 *")
    if not lib.ma_dr_mp3_init_memory(opened, data, len(data), ffi.NULL):
        raise DecodingError
    mp3 = ffi.gc(opened, lambda it, _=data: lib.ma_dr_mp3_uninit(it))
    channels = mp3.channels

    def blocks(start: int) -> Iterator[Levels]:
        lib.ma_dr_mp3_seek_to_pcm_frame(mp3, 0)
        if start:
            lib.ma_dr_mp3_seek_to_pcm_frame(mp3, start)
        return _read(lib.ma_dr_mp3_read_pcm_frames_f32, mp3, channels)

    return Decoder(mp3.sampleRate, channels, lib.ma_dr_mp3_get_pcm_frame_count(mp3), blocks)


def _read(read: Callable[..., int], handle: Any, channels: int) -> Iterator[Levels]:
    from _miniaudio import ffi

    while True:
        block = np.empty((BLOCK, channels), np.float32)
        if not (count := read(handle, BLOCK, ffi.from_buffer("float[]", block))):
            return
        yield block[:count]
