"""A sound's loop points, from a WAV's `smpl` chunk or from the comments of Ogg and FLAC."""

import re
import struct
from dataclasses import dataclass, replace
from enum import IntEnum

from ecs_hyperview.assets.sounds.containers import comments, wav_chunks

OPUS_RATE = 48_000
"""Opus counts samples at this rate, whichever it is decoded at."""

_COMMENT = re.compile(
    rb"LOOP[-_]?(START|LENGTH|END)=\s*((?:\d{1,4}:){0,2}\d{1,12}(?:\.\d{1,20})?)\s*", re.IGNORECASE
)


class LoopDirection(IntEnum):
    """Numbered as in `smpl`."""

    FORWARD = 0
    ALTERNATING = 1
    BACKWARD = 2


@dataclass(frozen=True, slots=True)
class LoopPoints:
    """The part of a sound that repeats."""

    start: int
    end: int
    """The first sample that is not in it."""
    direction: LoopDirection = LoopDirection.FORWARD

    def within(self, length: int) -> "LoopPoints":
        """Cut to a sound of that length. If nothing is left, the whole sound."""
        end = min(self.end, length)
        return replace(self, end=end) if self.start < end else LoopPoints(0, length)


def loop_points(data: bytes, rate: int, length: int) -> LoopPoints:
    """The file's first loop, or all `length` samples if it marks none that lies in them."""
    return (_sampler_loop(data) or _commented_loop(data, rate, length)).within(length)


def _sampler_loop(data: bytes) -> LoopPoints | None:
    for name, at, size in wav_chunks(data):
        if name == b"smpl" and min(size, len(data) - at) >= 60:
            count, kind, first, last = struct.unpack_from("<28xI8x3I", data, at)
            if count and last > first:
                return LoopPoints(first, last + 1, LoopDirection(kind if kind <= 2 else 0))
    return None


def _commented_loop(data: bytes, rate: int, length: int) -> LoopPoints:
    scale = rate / OPUS_RATE if data.startswith(b"OpusHead", 28) else 1
    marks = {}
    for found in filter(None, map(_COMMENT.fullmatch, comments(data))):
        if found[2].isdigit():
            marks[found[1].upper()] = round(int(found[2]) * scale)
        else:
            fields = reversed(found[2].split(b":"))
            seconds = sum(float(field) * 60**n for n, field in enumerate(fields))
            marks[found[1].upper()] = round(seconds * rate)
    start, span = marks.get(b"START", 0), marks.get(b"LENGTH")
    return LoopPoints(start, start + span if span else marks.get(b"END") or length)
