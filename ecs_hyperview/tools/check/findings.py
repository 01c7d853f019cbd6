"""What the check reports."""

import os
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    """A line of the game's source."""

    file: str
    line: int

    def __str__(self) -> str:
        path, here = Path(self.file).absolute(), os.getcwd()
        shown = path.relative_to(here) if path.is_relative_to(here) else path
        return f"{shown}:{self.line}" if self.line else str(shown)


class Finding(NamedTuple):
    """One fault, with its remedy."""

    place: Place
    sentence: str

    def __str__(self) -> str:
        return f"{self.place}: {self.sentence}"
