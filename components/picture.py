"""What a Gob's `image` may be."""

from os import PathLike
from typing import TypeAlias


class MadePicture:
    """Base of the pictures that are described by plain data instead of a file name.

    A subclass is a frozen dataclass, so it can be shared, hashed and saved. The assets turn it
    into pixels, and free those when the last description goes.
    """

    __slots__ = ("__weakref__",)


ImageRef: TypeAlias = str | PathLike[str] | MadePicture
"""A file name or path, a name given to `assets.add`, or a made picture."""
