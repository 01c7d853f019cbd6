"""A slow, obvious PNG reader and writer, written from the specification, as an oracle."""

import struct
import zlib

import numpy as np

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def header(width, height, depth=8, kind=6):
    return SIGNATURE + chunk(b"IHDR", struct.pack(">2I5B", width, height, depth, kind, 0, 0, 0))


def compressed(rows):
    return zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))


def decode(data):
    """The (height, width, 4) pixels of a PNG that is not interlaced, as floats from 0 to 255."""
    chunks, at = {}, 8
    while at < len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        chunks[kind] = chunks.get(kind, b"") + data[at + 8 : at + 8 + length]
        at += length + 12
    width, _, depth, kind, _, _, interlaced = struct.unpack(">2I5B", chunks[b"IHDR"])
    assert not interlaced
    channels, key = CHANNELS[kind], chunks.get(b"tRNS", b"")
    rows = []
    for line in _unfiltered(zlib.decompress(chunks[b"IDAT"]), width, channels * depth):
        bits = "".join(f"{byte:08b}" for byte in line)
        values = [int(bits[n * depth : (n + 1) * depth], 2) for n in range(width * channels)]
        samples = [values[n : n + channels] for n in range(0, len(values), channels)]
        rows.append([_rgba(sample, kind, depth, key, chunks.get(b"PLTE")) for sample in samples])
    return np.array(rows, dtype=float)


def _rgba(sample, kind, depth, key, palette):
    if kind == 3:
        (index,) = sample
        return [*palette[3 * index : 3 * index + 3], key[index] if index < len(key) else 255]
    levels = [value * 255 / (2**depth - 1) for value in sample]
    if kind in (0, 2):
        levels.append(0 if key == struct.pack(f">{len(sample)}H", *sample) else 255)
    return levels if len(levels) == 4 else [levels[0]] * 3 + [levels[1]]


def _unfiltered(stream, width, pixel_bits):
    size, back = (width * pixel_bits + 7) // 8, max(1, pixel_bits // 8)
    above = bytearray(size)
    for start in range(0, len(stream), size + 1):
        line = bytearray(stream[start + 1 : start + 1 + size])
        for n in range(size):
            a, c = (line[n - back], above[n - back]) if n >= back else (0, 0)
            b = above[n]
            paeth = min((a, b, c), key=lambda value, guess=a + b - c: abs(guess - value))
            line[n] = (line[n] + (0, a, b, (a + b) // 2, paeth)[stream[start]]) % 256
        yield line
        above = line
