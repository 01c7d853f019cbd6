"""Walks the chunks of WAV, the pages of Ogg, the blocks of FLAC and the frames of MP3."""

import re
import struct
from collections.abc import Iterator
from functools import lru_cache

MAX_PARTS = 256
"""The most files that may have been joined into one."""
MAX_CHUNKS = 1024
"""How many chunks or blocks are looked through."""

_MP3_FRAME = re.compile(rb"\xff[\xe2-\xe7\xf2-\xf7\xfa-\xff]")
_XING_SIZE = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f]....(....)", re.DOTALL)
_XING_PLACES = (13, 21, 36)
"""From the start of a frame with no checksum, by version and channels."""
_MPEG_1_KBPS = (32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320)
_MPEG_2_KBPS = (8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160)
_OGG_BEGINS = 2


def is_flac(data: bytes) -> bool:
    """Whether it is FLAC, bare or in Ogg."""
    in_ogg = data.startswith(b"OggS") and data.startswith(b"\x7fFLAC", 28)
    return in_ogg or data.startswith(b"fLaC", _after_id3(data))


def is_mp3(data: bytes) -> bool:
    return bool(_MP3_FRAME.match(data, _after_id3(data)))


def parts(data: bytes) -> list[bytes]:
    """The files that were joined end to end to make this one. A decoder stops after the first.

    Past the limit it gives one more than MAX_PARTS, and looks no further.
    """
    starts, find_next = [0], _next_ogg if data.startswith(b"OggS") else _next_mp3
    while len(starts) <= MAX_PARTS and (start := find_next(data, starts[-1])):
        starts.append(start)
    return [data[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def with_data_size(data: bytes) -> bytes:
    """A WAV that was written to a pipe has 0 for its sizes. Its samples run to the file's end."""
    for name, start, size in wav_chunks(data):
        if name == b"data" and not size and int.from_bytes(data[4:8], "little") <= start:
            return data[:4] + b"\xff" * 4 + data[8 : start - 4] + b"\xff" * 4 + data[start:]
    return data


def with_plain_xing(data: bytes) -> bytes:
    """With checksums on, LAME leaves no room for one before its Xing header, which hides that."""
    at = _after_id3(data)
    xing = _XING_SIZE.search(data, at, at + 64)
    frame = _mp3_frame(data[at : at + 4])
    if xing and frame and xing.start() - at in _XING_PLACES and not data[at + 1] & 1:
        end = at + frame[0]
        return data[: xing.start()] + bytes(2) + data[xing.start() : end - 2] + data[end:]
    return data


def wav_chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """The name of each chunk, and the start and size of its content."""
    at = 12
    for _ in range(MAX_CHUNKS if data[:4] == b"RIFF" and data[8:12] == b"WAVE" else 0):
        if at + 8 > len(data):
            return
        name, size = struct.unpack_from("<4sI", data, at)
        yield name, at + 8, size
        at += 8 + size
        at += size % 2 and data[at : at + 1] == b"\0"  # Some writers forget the pad byte.


def comments(data: bytes) -> Iterator[bytes]:
    """The Vorbis comments of an Ogg or FLAC file, each as NAME=value."""
    block = _ogg_comment_block(data) if data.startswith(b"OggS") else _flac_comment_block(data)
    at = 4 + int.from_bytes(block[:4], "little")
    count, at = int.from_bytes(block[at : at + 4], "little"), at + 4
    for _ in range(min(count, MAX_CHUNKS)):
        size = int.from_bytes(block[at : at + 4], "little")
        yield block[at + 4 : at + 4 + size]
        at += 4 + size


def last_page_samples(data: bytes) -> int:
    """How many samples an Ogg's last page holds, from the granule positions."""
    ends = [0, 0, *(struct.unpack_from("<q", data, at + 6)[0] for at, _, _ in _ogg_pages(data))]
    before, last = [end for end in ends if end >= 0][-2:]
    return abs(last - before)


def _after_id3(data: bytes, at: int = 0) -> int:
    """Skips ID3v2 tags, whose sizes have seven bits a byte, and any padding after them."""
    for _ in range(MAX_CHUNKS):
        if not data.startswith(b"ID3", at) or at + 10 > len(data):
            break
        size = sum(byte << 7 * n for n, byte in enumerate(reversed(data[at + 6 : at + 10])))
        at += 10 + size + (10 if data[at + 5] & 0x10 else 0)
        padded = data[at : at + 4096]
        at += len(padded) - len(padded.lstrip(b"\0"))
    return at


def _next_mp3(data: bytes, at: int) -> int | None:
    """Where more sound follows the bytes that a Xing header counts, or the format changes."""
    if not _MP3_FRAME.match(data, at := _after_id3(data, at)):
        return None
    if not (xing := _XING_SIZE.search(data, at, at + 64)):
        return _next_mp3_format(data, at)
    end = at + int.from_bytes(xing[1], "big")
    end += 128 if data.startswith(b"TAG", end) else 0
    return end if end > at and _MP3_FRAME.match(data, _after_id3(data, end)) else None


def _next_mp3_format(data: bytes, at: int) -> int | None:
    """The first frame with another rate or number of channels than the one at `at`."""
    first = None
    while frame := _mp3_frame(data[at : at + 4]):
        size, form = frame
        if form != (first := first or form):
            return at
        at += size
        if data[at : at + 1] != b"\xff":
            at = _after_id3(data, at + (128 if data.startswith(b"TAG", at) else 0))
    return None


@lru_cache(maxsize=1024)
def _mp3_frame(header: bytes) -> tuple[int, tuple[int, bool]] | None:
    """The size of a frame of layer III, with its rate and whether it is mono."""
    bits = int.from_bytes(header, "big")
    version, layer, bitrate, rate = bits >> 19 & 3, bits >> 17 & 3, bits >> 12 & 15, bits >> 10 & 3
    if bits >> 21 != 0x7FF or version == 1 or layer != 1 or bitrate in (0, 15) or rate == 3:
        return None
    rate = (44_100, 48_000, 32_000)[rate] // {3: 1, 2: 2, 0: 4}[version]
    samples, kbps = (1152, _MPEG_1_KBPS) if version == 3 else (576, _MPEG_2_KBPS)
    return 125 * samples * kbps[bitrate - 1] // rate + (bits >> 9 & 1), (rate, bits >> 6 & 3 == 3)


def _next_ogg(data: bytes, at: int) -> int | None:
    """Where the next link of a chain begins. A link's first pages all begin a stream."""
    has_sound = False
    for start, _, _ in _ogg_pages(data, at):
        begins = data[start + 5] & _OGG_BEGINS
        if begins and has_sound:
            return start
        has_sound = not begins
    return None


def _ogg_pages(data: bytes, at: int = 0) -> Iterator[tuple[int, bytes, int]]:
    """The start of each page, the sizes of its segments, and the start of those."""
    while data.startswith(b"OggS", at) and at + 27 < len(data):
        body = at + 27 + data[at + 26]
        sizes = data[at + 27 : body]
        yield at, sizes, body
        at = body + sum(sizes)


def _ogg_comment_block(data: bytes) -> bytes:
    """It is the second packet, which a cover picture can spread over many pages."""
    packet, ended = bytearray(), 0
    for _, sizes, at in _ogg_pages(data):
        for size in sizes:
            packet += data[at : at + size] if ended else b""
            at, ended = at + size, ended + (size < 255)
            if ended == 2:
                opening = re.match(rb"\x03vorbis|OpusTags|[\x04\x84]...", packet, re.DOTALL)
                return bytes(packet[opening.end() :]) if opening else b""
    return b""


def _flac_comment_block(data: bytes) -> bytes:
    at = _after_id3(data) + 4
    for _ in range(MAX_CHUNKS if is_flac(data) else 0):
        header = int.from_bytes(data[at : at + 4], "big")
        is_last, kind, size = header >> 31, header >> 24 & 0x7F, header & 0xFFFFFF
        if kind == 4:
            return data[at + 4 : at + 4 + size]
        if is_last:
            break
        at += 4 + size
    return b""
