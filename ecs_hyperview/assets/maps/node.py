"""Typed access to a parsed file, with errors that say where the fault is."""

import math
import re
import reprlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from ecs_hyperview.assets.maps.limits import MAX_NESTING, MAX_NUMBER
from ecs_hyperview.errors import BadFileError

Color: TypeAlias = tuple[int, int, int, int]
"""Red, green, blue and alpha, 0 to 255."""

_COLOR = re.compile(r"#?([0-9a-fA-F]{2})?([0-9a-fA-F]{6})")
_FLAGS = {"1": True, "true": True, "0": False, "false": False}

_brief = reprlib.Repr()
_brief.maxstring = 60
_brief.maxlevel = 2


def quote(value: object) -> str:
    """Returns a value from a file as it should appear in a one-line message."""
    return _brief.repr(value)


def _are_numbers(items: list[Any]) -> bool:
    return all(type(item) in (int, float) and -MAX_NUMBER <= item <= MAX_NUMBER for item in items)


@dataclass(frozen=True, slots=True)
class Node:
    """One record of a file, as JSON has it.

    A TMX file spells every value as text, so each getter accepts that too.
    """

    fields: dict[str, Any]
    file: Path
    role: str
    """What the record is, for messages: "layer", "tileset"."""
    depth: int = 0

    def __contains__(self, key: str) -> bool:
        return self.fields.get(key) is not None

    def error(self, problem: str) -> BadFileError:
        """Returns the error to raise for a fault in this record."""
        names = (self.fields.get(key) for key in ("name", "identifier", "__identifier"))
        name = next(filter(None, names), self.fields.get("id"))
        where = self.role if name is None else f"{self.role} {quote(name)}"
        return BadFileError(f"{self.file}: {where}: {problem}")

    def wrong(self, key: str, wanted: str) -> BadFileError:
        """Returns the error to raise for a field that is missing or is not what it should be."""
        found = quote(self.fields[key]) if key in self else "missing"
        return self.error(f"{key} is {found}, but should be {wanted}")

    def text(self, key: str, default: str | None = "") -> str:
        """Returns a string. Here and below, a default of `None` means that it is required."""
        value = self.fields[key] if key in self else default
        if not isinstance(value, str):
            raise self.wrong(key, "text")
        return value

    def choice(self, key: str, options: Collection[str], default: str | None) -> str:
        """Returns one of a few words."""
        value = self.text(key) or default
        if value is None or value not in options:
            raise self.wrong(key, f"one of {', '.join(filter(None, options))}")
        return value

    def number(
        self,
        key: str,
        default: float | None = 0.0,
        low: float = -MAX_NUMBER,
        high: float = MAX_NUMBER,
    ) -> float:
        """Returns a number within a range."""
        found = self.fields.get(key)
        try:
            value = float(default if found is None else found)  # type: ignore[arg-type]
        except (TypeError, ValueError, OverflowError):
            value = math.nan
        if not low <= value <= high:
            raise self.wrong(key, f"a number from {low:.10g} to {high:.10g}")
        return value

    def integer(
        self, key: str, default: int | None = 0, low: float = 0, high: float = MAX_NUMBER
    ) -> int:
        """Returns a whole number within a range."""
        value = self.number(key, default, low, high)
        if not value.is_integer():
            raise self.wrong(key, "a whole number")
        return int(value)

    def numbers(self, key: str, count: int) -> list[float]:
        """Returns a list of so many numbers."""
        items = self.fields.get(key)
        if not isinstance(items, list) or len(items) != count or not _are_numbers(items):
            raise self.wrong(key, f"{count} numbers")
        return items

    def integers(self, key: str, count: int | None = None) -> list[int]:
        """Returns a list of whole numbers, so many or of any length."""
        items = self.fields.get(key)
        if isinstance(items, list) and count in (None, len(items)) and _are_numbers(items):
            whole = list(map(int, items))
            if whole == items:
                return whole
        raise self.wrong(key, f"{count or 'a list of'} whole numbers")

    def flag(self, key: str, default: bool = False) -> bool:
        """Returns true or false."""
        value = self.fields.get(key, default)
        if isinstance(value, bool):
            return value
        if not isinstance(value, str | int) or str(value).lower() not in _FLAGS:
            raise self.wrong(key, "true or false")
        return _FLAGS[str(value).lower()]

    def color(self, key: str) -> Color | None:
        """Returns a colour, or `None` if it is not set."""
        if not self.text(key):
            return None
        match = _COLOR.fullmatch(self.text(key))
        if match is None:
            raise self.wrong(key, "a colour like #RRGGBB or #AARRGGBB")
        red, green, blue, alpha = bytes.fromhex(match[2] + (match[1] or "ff"))
        return red, green, blue, alpha

    def kind(self) -> str:
        """Returns the record's class, which all but one version of Tiled store as its type."""
        return self.text("class") or self.text("type")

    def inner(self, fields: object, role: str) -> "Node":
        """Returns a record that lies inside this one."""
        if not isinstance(fields, dict):
            raise self.error(f"its {role} is {quote(fields)}, but should be a record")
        if self.depth >= MAX_NESTING:
            raise self.error(f"it is nested past the limit of {MAX_NESTING} levels")
        return Node(fields, self.file, role, self.depth + 1)

    def child(self, key: str) -> "Node":
        """Returns the record in a field, or an empty one."""
        return self.inner(self.fields[key] if key in self else {}, key)

    def children(self, key: str, role: str) -> Iterator["Node"]:
        """Yields each record of a list."""
        items = self.fields[key] if key in self else []
        if not isinstance(items, list):
            raise self.wrong(key, "a list")
        return (self.inner(item, role) for item in items)
