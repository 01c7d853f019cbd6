"""The errors of saving and loading, and how they come to name a place."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from ecs_hyperview.errors import BadFileError, HyperViewError

_T = TypeVar("_T")


class UnsaveableError(HyperViewError):
    """The scene holds something that a save cannot."""


class Fault(Exception):
    """What is wrong with a value. Each level that it passes adds its own part of the place."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.place = ""

    def within(self, outer: str) -> "Fault":
        self.place = outer + self.place
        return self

    def __str__(self) -> str:
        return f"{self.place} {self.reason}".strip()


def shown(value: object) -> str:
    """A value, short enough for a message."""
    return reprlib.repr(value)


def expect(value: Any, kind: type[_T], what: str) -> _T:
    """The value, which a file must have given as exactly this JSON type."""
    if type(value) is not kind:
        wanted = {dict: "an object", list: "a list", str: "a string", int: "a whole number"}[kind]
        raise Fault(f"has {shown(value)} for {what}, which must be {wanted}")
    return value


@contextmanager
def at(place: str) -> Iterator[None]:
    """Makes any error inside a Fault at this place."""
    try:
        yield
    except Fault as fault:
        raise fault.within(place) from fault.__cause__
    except Exception as error:
        raise Fault(f"is not valid ({describe(error)})").within(place) from error


@contextmanager
def refusing(label: str) -> Iterator[None]:
    """Makes a Fault inside a BadFileError that names the file."""
    try:
        yield
    except Fault as fault:
        raise BadFileError(f"{label}{': ' if fault.place else ' '}{fault}") from fault.__cause__


def describe(error: Exception) -> str:
    """An error in one line of bounded length."""
    text = " ".join(str(error).split())[:400]
    if isinstance(error, KeyError):
        return f"{text} is missing"
    explains_itself = text and isinstance(error, ValueError | HyperViewError)
    return text if explains_itself else f"{type(error).__name__}: {text}"
