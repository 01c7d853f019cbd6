"""Texts that are more than a string."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TypeAlias

from ecs_hyperview.components.markup import SpanStyle, parse


class Phrase:
    """Goes wherever a text does, and is worked out when shown. `str` gives its bare words."""

    __slots__ = ()


TextLike: TypeAlias = str | Phrase
Value: TypeAlias = TextLike | int | float


@dataclass(frozen=True, slots=True)
class Rich(Phrase):
    """A text with tags, from `hv.rich`."""

    template: str
    """BBCode tags and `{name}` places."""
    values: tuple[tuple[str, Value], ...] = ()
    """What stands in each place, by name."""

    def __post_init__(self) -> None:
        if not isinstance(self.template, str):
            raise TypeError(f"rich takes a template as a string, not {self.template!r:.80}")
        str(self)  # So that a mistake is found where it is made, and not in a frame.

    def __str__(self) -> str:
        return "".join(str(words) for words, _ in filled(self.template, dict(self.values)))


def rich(template: str, /, **values: object) -> Rich:
    """A text with tags, such as `[color=red]`, and `{name}` places, which `values` fill.

    A value is always shown as it is, and never read as markup. A bad tag raises ValueError.
    """
    return Rich(template, tuple((name, as_value(values[name])) for name in sorted(values)))


def as_text(thing: object) -> TextLike:
    """`str(thing)`, unless it is a text already."""
    return thing if isinstance(thing, Phrase) else str(thing)


def as_value(thing: object) -> Value:
    """What a place can hold and a save can keep. A number stays one, for the place's format."""
    if isinstance(thing, Real) and not isinstance(thing, bool):
        return int(thing) if isinstance(thing, Integral) else float(thing)
    return as_text(thing)


def filled(
    template: str, values: Mapping[str, Value], tags: bool = True
) -> Iterator[tuple[TextLike, SpanStyle]]:
    """The pieces of a template, with the values in their places."""
    for text, place, style in parse(template, tags):
        if place is None:
            yield text, style
        elif place not in values:
            raise ValueError(f"{template!r:.80} has the place {{{place}}}; give {place}=...")
        elif isinstance(value := values[place], Phrase):
            yield value, style
        else:
            try:
                yield format(value, text), style
            except (ValueError, OverflowError) as error:
                raise ValueError(f"{{{place}:{text}}} cannot show {value!r:.40}: {error}") from None
