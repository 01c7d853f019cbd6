"""What every reader of a format shares: its error, and the one XML parser."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias
from xml.parsers import expat

from ecs_hyperview.errors import BadFileError

MAX_XML_DEPTH = 16
"""How deeply the XML of a sheet or a font may nest."""
MAX_XML_ATTRIBUTES = 1_500_000

Tagged: TypeAlias = tuple[str, dict[str, str]]
"""A tag and its attributes, in lower case."""


class FormatError(Exception):
    """What is wrong with a file, in words. `reading` adds the file's name and the fix."""


class Element(NamedTuple):
    tag: str
    attributes: dict[str, Any]
    text: list[str]


@contextmanager
def reading(label: object, fix: str = "") -> Iterator[None]:
    """Turns a FormatError into the error that the user sees."""
    try:
        yield
    except FormatError as error:
        raise BadFileError(f"{label}: {error}" + (fix and f"; {fix}")) from None


def first_sign(data: bytes) -> bytes:
    """A file's first visible character, which tells XML from JSON."""
    return data.lstrip(b"\0 \t\r\n\xef\xbb\xbf\xfe\xff")[:1]


def parse_xml(data: bytes, max_depth: int, visit: Callable[[Element, Element], None]) -> None:
    """Calls `visit` with each element as it closes, and its parent. The root's has no tag."""
    stack = [Element("", {}, [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > max_depth:
            line = parser.CurrentLineNumber
            raise FormatError(f"line {line} is nested past the limit of {max_depth} levels")
        stack.append(Element(tag, attributes, []))

    def doctype(name: str, system: str | None, public: str | None, has_subset: bool) -> None:
        # expat fetches no DTD, so only definitions in the file itself could expand.
        if has_subset:
            raise FormatError("its DOCTYPE defines XML entities or defaults, which are not read")

    # An editor that saves a file as UTF-16 leaves its declaration as it was.
    parser = expat.ParserCreate("UTF-16" if b"\0" in data[:4] else None)
    parser.buffer_text = True
    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, doctype
    parser.EndElementHandler = lambda _: visit(stack.pop(), stack[-1])
    parser.CharacterDataHandler = lambda text: stack[-1].text.append(text)
    try:
        parser.Parse(data.lstrip(), True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise FormatError(f"its XML is damaged, or is not saved as UTF-8 ({error})") from None


def xml_elements(data: bytes, most: int) -> list[Tagged]:
    """Every element in the order in which it closes, so the root is last."""
    if data.count(b"=") > MAX_XML_ATTRIBUTES:
        raise FormatError(f"it has more than {MAX_XML_ATTRIBUTES:,} attributes")
    found: list[Tagged] = []

    def visit(element: Element, _: Element) -> None:
        found.append((element.tag.lower(), {k.lower(): v for k, v in element.attributes.items()}))
        if len(found) > most:
            raise FormatError(f"it has more than {most:,} elements")

    parse_xml(data, MAX_XML_DEPTH, visit)
    return found
