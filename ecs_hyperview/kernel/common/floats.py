"""The bits of a float. The build puts floats.pxi in the place of this module."""

from math import copysign
from struct import Struct

__all__ = ["bits_of_float", "copysign", "float_of_bits"]

_FLOAT, _WORD = Struct("<d"), Struct("<q")


def bits_of_float(value: float) -> int:
    """The 64 bits of an IEEE 754 double, as a signed number."""
    return int(_WORD.unpack(_FLOAT.pack(value))[0])


def float_of_bits(bits: int) -> float:
    return float(_FLOAT.unpack(_WORD.pack(bits))[0])
