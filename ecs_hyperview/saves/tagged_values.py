"""Values that JSON lacks and that hold no other values: each is `{"$tag": data}`."""

import datetime
import random
import struct
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pybase64 import b64decode, b64encode_as_string

from ecs_hyperview.core.randomness import PortableRandom

EXACT_INT = 2**53
"""Tools that read JSON numbers as floats would round a larger int."""

_TWISTER = struct.Struct("<625I")


class Codec(NamedTuple):
    tag: str
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]
    mutable: bool = False


class BlobCodec(NamedTuple):
    """For a mutable object that holds no others. Its values are a list that starts with bytes."""

    read: Callable[[Any], list[Any]]
    """Gives an empty list for one that cannot be saved."""
    write: Callable[[Any, list[Any]], object]
    describe: Callable[[list[Any]], bytes]
    """Gives what is hashed, which is the same on every machine."""


def write_random(source: random.Random) -> list[Any]:
    _, words, spare_gauss = source.getstate()
    return [b64encode_as_string(_TWISTER.pack(*words)), spare_gauss]


def read_random(data: Any, kind: type[random.Random] = random.Random) -> random.Random:
    words, spare_gauss = data
    source = kind(0)
    spare = None if spare_gauss is None else float(spare_gauss)
    source.setstate((3, _TWISTER.unpack(b64decode(words, validate=True)), spare))
    return source


def write_array(array: Any) -> list[Any]:
    little = array.astype(array.dtype.newbyteorder("<"), copy=False)
    return [array.dtype.name, list(array.shape), b64encode_as_string(little.tobytes())]


def read_array(data: Any) -> NDArray[Any]:
    name, shape, text = data
    dtype = _DTYPES[name]
    return (
        np.frombuffer(b64decode(text, validate=True), dtype.newbyteorder("<"))
        .astype(dtype)
        .reshape(shape)
    )


def _write_scalar(number: Any) -> list[str]:
    return [number.dtype.name, repr(number.item())]


def _read_scalar(data: Any) -> Any:
    name, text = data
    dtype = _DTYPES[name]
    parse: Any = {"b": "True".__eq__, "f": float, "c": complex}.get(dtype.kind, int)
    with np.errstate(over="raise"):
        return dtype.type(parse(str(text)))


def _read_complex(data: Any) -> complex:
    real, imaginary = data
    return complex(float(real), float(imaginary))


def _read_fraction(data: Any) -> Fraction:
    above, below = data
    return Fraction(int(above), int(below))


_CODES = "?bBhHiIlLqQefdFD"
_DTYPES = {name: np.dtype(name) for name in (np.dtype(code).name for code in _CODES)}

CODECS: dict[type, Codec] = {
    float: Codec("$float", repr, float),
    int: Codec("$int", hex, lambda text: int(text, 16)),
    complex: Codec("$complex", lambda z: [repr(z.real), repr(z.imag)], _read_complex),
    Fraction: Codec("$fraction", lambda f: [str(f.numerator), str(f.denominator)], _read_fraction),
    Decimal: Codec("$decimal", str, lambda text: Decimal(str(text))),
    bytes: Codec("$bytes", b64encode_as_string, lambda text: b64decode(text, validate=True)),
    bytearray: Codec(
        "$bytearray",
        b64encode_as_string,
        lambda text: bytearray(b64decode(text, validate=True)),
        mutable=True,
    ),
    type(Path()): Codec("$path", Path.as_posix, Path),
    PurePosixPath: Codec("$posix_path", str, PurePosixPath),
    PureWindowsPath: Codec("$windows_path", str, PureWindowsPath),
    datetime.date: Codec("$date", datetime.date.isoformat, datetime.date.fromisoformat),
    datetime.datetime: Codec(
        "$datetime", datetime.datetime.isoformat, datetime.datetime.fromisoformat
    ),
    random.Random: Codec("$random", write_random, read_random, mutable=True),
    PortableRandom: Codec(
        "$portable_random",
        write_random,
        lambda data: read_random(data, PortableRandom),
        mutable=True,
    ),
    np.ndarray: Codec("$array", write_array, read_array, mutable=True),
    **{np.dtype(code).type: Codec("$numpy", _write_scalar, _read_scalar) for code in _CODES},
}

BY_TAG = {codec.tag: codec for codec in CODECS.values()}


BLOBS: dict[str, BlobCodec] = {}
"""By tag, how a snapshot holds each mutable one."""


def add_codec(kind: type, codec: Codec, blob: BlobCodec) -> None:
    """Adds a feature's own mutable class that holds no other objects."""
    CODECS[kind], BY_TAG[codec.tag], BLOBS[codec.tag] = codec, codec, blob


def is_number_array(array: NDArray[Any]) -> bool:
    return array.dtype.char in _CODES
