"""What the readers of sheets and fonts share: their complaints, numbers and XML."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias
from xml.parsers import expat

from ecs_hyperview.errors import BadFileError

MAX_XML_DEPTH = 16
"""How deeply the XML of a sheet or a font may nest."""
MAX_XML_ATTRIBUTES = 1_500_000

Element: TypeAlias = tuple[str, dict[str, str]]
"""A tag and its attributes, with their names in lower case."""

_DECIMAL = re.compile(r"\s*[-+]?([0-9]{1,9}(\.[0-9]{0,30})?|\.[0-9]{1,30})\s*")


class FormatError(Exception):
    """What is wrong with a file, in words. `reading` adds the file's name and the fix."""


@contextmanager
def reading(label: str, fix: str) -> Iterator[None]:
    """Turns a FormatError into the error that the user sees."""
    try:
        yield
    except FormatError as error:
        raise BadFileError(f"{label}: {error}; {fix}") from None


def decimal(text: str | None, what: str) -> float:
    if text is None:
        raise FormatError(f"{what} is missing")
    if not _DECIMAL.fullmatch(text):
        raise FormatError(f"{what} must be a number, not {text!r:.40}")
    return float(text)


def integer(text: str | None, what: str, least: int | None = 0) -> int:
    """A whole number, which may be written as "12.0"."""
    value = decimal(text, what)
    if value != int(value) or (least is not None and value < least):
        floor = "" if least is None else f", {least} or more"
        raise FormatError(f"{what} must be a whole number{floor}, not {text!r:.40}")
    return int(value)


def boolean(text: str, what: str) -> bool:
    if text.strip().lower() not in ("true", "false", "1", "0"):
        raise FormatError(f"{what} must be true or false, not {text!r:.40}")
    return text.strip().lower() in ("true", "1")


def xml_elements(text: str, most: int) -> list[Element]:
    """Every element in the order in which it opens, so the root is first."""
    if text.count("=") > MAX_XML_ATTRIBUTES:
        raise FormatError(f"it has more than {MAX_XML_ATTRIBUTES:,} attributes")
    elements: list[Element] = []
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_XML_DEPTH:
            raise FormatError(f"it is nested past the limit of {MAX_XML_DEPTH} levels")
        if len(elements) >= most:
            raise FormatError(f"it has more than {most:,} elements")
        elements.append((tag.lower(), {key.lower(): value for key, value in attributes.items()}))

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        # expat fetches nothing, so only definitions in the file itself could expand.
        if has_subset:
            raise FormatError("its DOCTYPE defines XML entities, which no exporter writes")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler = doctype
    try:
        parser.Parse(text.lstrip("\ufeff \t\n"), True)
    except (expat.ExpatError, UnicodeError) as error:
        raise FormatError(f"its XML is damaged ({error})") from None
    return elements
