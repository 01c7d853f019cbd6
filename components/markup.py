"""Reads a rich text's template: BBCode tags, and `{name}` places for values."""

import functools
import re
from typing import Any, NamedTuple, Self, SupportsIndex

from ecs_hyperview.components.paint import rgba

MAX_SIZE = 1000
"""Pixels to the em."""

_TOKEN = re.compile(r"(\[\[|\]\]|\{\{|\}\}|\[[^\[\]]*\]|\{[^{}]*\}|[\[{}])")
_PLACE = re.compile(r"\{([^\W\d]\w*)(?::((?:\D|\d{1,3}(?!\d))*))?\}")
_SWITCHES = {"b": "bold", "i": "italic", "wave": "wave", "shake": "shake"}
_TAGS = "[b], [i], [color=red], [size=30], [img=coin.png], [wave] and [shake]"


class SpanStyle(NamedTuple):
    """What the open tags say of a character. None leaves it as the whole text has it."""

    color: tuple[int, ...] | None = None
    size: float | None = None
    bold: bool = False
    italic: bool = False
    wave: bool = False
    shake: bool = False
    image: Any = None
    """The picture that stands in its place: a name in a template, and a Picture once shown."""

    def inside(self, outer: "SpanStyle") -> "SpanStyle":
        return SpanStyle._make(own or other for own, other in zip(self, outer, strict=True))


UNSTYLED = SpanStyle()
ICON = "\N{OBJECT REPLACEMENT CHARACTER}"


class Fragment(NamedTuple):
    """Words of a template, or a place in it."""

    text: str
    """The words, or else the place's format, such as `03d`."""
    place: str | None
    style: SpanStyle


class StyledText(str):
    """A string whose characters have styles. Slices, lines and sums of it keep them."""

    styles: tuple[SpanStyle, ...]

    def __new__(cls, text: str, styles: tuple[SpanStyle, ...] = ()) -> Self:
        made = super().__new__(cls, text)
        made.styles = styles or (UNSTYLED,) * len(text)
        return made

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        text = super().__getitem__(key)
        return StyledText(text, self.styles[key]) if isinstance(key, slice) else text

    def __add__(self, other: str) -> str:
        """Plain words take the look of the character before them."""
        last = self.styles[-1]._replace(image=None) if self else UNSTYLED
        styles = other.styles if isinstance(other, StyledText) else (last,) * len(other)
        return StyledText(super().__add__(other), self.styles + styles)

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, StyledText) and self.styles == other.styles
        return same and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def substitute(pattern: re.Pattern[str], new: str, text: str) -> str:
    """`pattern.sub`, which keeps styles."""
    if not isinstance(text, StyledText):
        return pattern.sub(new, text)
    done, *rest = split(pattern, text)
    for part in rest:
        done = done + new + part
    return done


def split(pattern: re.Pattern[str], text: str) -> list[str]:
    """`pattern.split`, which keeps styles."""
    edges = [0, *(at for found in pattern.finditer(text) for at in found.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


@functools.lru_cache(maxsize=1024)
def parse(template: str, tags: bool = True) -> tuple[Fragment, ...]:
    """Raises ValueError, naming any bad tag or place. Without `tags`, brackets are only text."""
    pieces: list[Fragment] = []
    opened = [("", UNSTYLED)]
    tokens = _TOKEN.split(template) if tags else re.split(r"(\{\{|\}\}|\{[^{}]*\}|[{}])", template)
    for number, token in enumerate(tokens):
        style = opened[-1][1]
        if number % 2 == 0 or token in ("[[", "]]", "{{", "}}"):
            pieces.append(Fragment(token[0] if number % 2 else token, None, style))
        elif token[0] != "[":
            if not (place := _PLACE.fullmatch(token)):
                raise ValueError(
                    f"{token!r:.60} in {template!r:.80} is no place; write {{name}} or "
                    "{name:.2f}, or double a brace to show it"
                )
            pieces.append(Fragment(place[2] or "", place[1], style))
        else:
            try:
                pieces += _apply(token, opened)
            except ValueError as error:
                raise ValueError(f"the tag {token:.60} in {template!r:.80} {error}") from None
    return tuple(piece for piece in pieces if piece.text or piece.place)


def _apply(tag: str, opened: list[tuple[str, SpanStyle]]) -> list[Fragment]:
    """Opens or closes a tag. Returns what it shows by itself."""
    name, equals, value = tag[1:-1].partition("=")
    latest, style = opened[-1]
    if "{" in value:
        raise ValueError("has a place in it, but a value is never read as markup")
    if name.startswith("/") and not equals:
        if not latest or name[1:] != latest:
            raise ValueError(f"comes before [/{latest}]" if latest else "closes nothing")
        opened.pop()
    elif name == "img" and value:
        return [Fragment(ICON, None, style._replace(image=value))]
    elif name in _SWITCHES and not equals:
        switch: dict[str, Any] = {_SWITCHES[name]: True}
        opened.append((name, style._replace(**switch)))
    elif name == "color" and value:
        try:
            opened.append((name, style._replace(color=rgba(value))))
        except ValueError:
            raise ValueError("needs a colour, such as red or #ff8800") from None
    elif name == "size" and value:
        if not (re.fullmatch(r"[0-9]+(\.[0-9]+)?", value) and 1 <= float(value) <= MAX_SIZE):
            raise ValueError(f"needs a number from 1 to {MAX_SIZE}")
        opened.append((name, style._replace(size=float(value))))
    else:
        raise ValueError(f"is not one of {_TAGS}; write [[ to show a bracket")
    return []
