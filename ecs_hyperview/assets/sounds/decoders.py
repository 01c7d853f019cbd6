"""What a backend's decoder makes of a sound's bytes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

BLOCK = 2**15
"""Samples a channel decoded at a time."""

Levels: TypeAlias = NDArray[np.float32]
"""(count, channels), from -1 to 1."""


class DecodingError(Exception):
    """The bytes are damaged, or are no sound."""


@dataclass(frozen=True, slots=True)
class Decoder:
    """An open sound."""

    rate: int
    channels: int
    length: int
    """Samples a channel."""
    blocks: Callable[[int], Iterator[Levels]]
    """Decodes from that sample to the end. Only the latest call's blocks may be taken."""


OpenDecoder: TypeAlias = Callable[[bytes], Decoder]
"""It and its blocks raise DecodingError."""
