"""Texts that are more than a string."""

from collections.abc import Iterator, Mapping, Sequence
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
class Translatable(Phrase):
    """A text that shows in the player's language, from `hv.tr`."""

    text: str
    """The original, by which it is looked up. It may have `{name}` places."""
    plural: str | None = None
    """The original for every count but 1."""
    values: tuple[tuple[str, Value], ...] = ()
    """What stands in each place, by name. `n` is the count."""

    def __post_init__(self) -> None:
        for text in (self.text, "" if self.plural is None else self.plural):
            if not isinstance(text, str):
                raise TypeError(f"tr takes its original as a string, not {text!r:.80}")
            parse(text, False)
        if self.plural is not None and not isinstance(dict(self.values).get("n"), int | float):
            raise TypeError(f"tr({self.text!r:.60}, ...) has a plural, so give it a count, as n=")

    @property
    def count(self) -> int:
        """What chooses the plural form. One with a fraction counts as 2."""
        n = dict(self.values).get("n", 1)
        return abs(int(n)) if isinstance(n, int | float) and n % 1 == 0 else 2

    @property
    def original(self) -> str:
        """With its places still open."""
        return self.text if self.plural is None or self.count == 1 else self.plural

    def __str__(self) -> str:
        """A place that it leaves to `hv.rich` stays as it was written."""
        values = dict(self.values)
        if any(it.place and it.place not in values for it in parse(self.original, False)):
            return self.original
        return "".join(str(words) for words, _ in filled(self.original, values, tags=False))


@dataclass(frozen=True, slots=True)
class Rich(Phrase):
    """A text with tags, from `hv.rich`."""

    template: TextLike
    """BBCode tags and `{name}` places."""
    values: tuple[tuple[str, Value], ...] = ()
    """What stands in each place, by name."""

    def __post_init__(self) -> None:
        if not isinstance(self.template, str | Translatable):
            raise TypeError(
                f"rich takes a template as a string or from tr, not {self.template!r:.80}"
            )
        str(self)  # So that a mistake is found where it is made, and not in a frame.

    def __str__(self) -> str:
        template, values = self.template, dict(self.values)
        if isinstance(template, Translatable):
            values, template = dict(template.values) | values, template.original
        return "".join(str(words) for words, _ in filled(str(template), values))


def tr(
    text: str, plural: str | None = None, *, n: float | None = None, **values: object
) -> Translatable:
    """A text that shows in the present language, with `values` in its `{name}` places.

    With a `plural`, the count `n` chooses the form, and fills any `{n}`.
    """
    if text in ("{", "}"):  # A key's label.
        return verbatim(text)
    values |= {} if n is None else {"n": n}
    return Translatable(text, plural, tuple((it, as_value(values[it])) for it in sorted(values)))


def verbatim(text: str) -> Translatable:
    """A `tr` whose braces are no places."""
    return Translatable(text.replace("{", "{{").replace("}", "}}"))


def joined(separator: str, parts: Sequence[TextLike]) -> TextLike:
    """`separator.join`, for any texts. The separator has no brackets or braces."""
    if all(isinstance(part, str) for part in parts):
        return separator.join(map(str, parts))
    values = tuple((f"p{number}", part) for number, part in enumerate(parts))
    return Rich(separator.join(f"{{{name}}}" for name, _ in values), values)


def rich(template: TextLike, /, **values: object) -> Rich:
    """A text with tags, such as `[color=red]`, and `{name}` places, which `values` fill.

    A value is always shown as it is, and never read as markup. A bad tag raises ValueError.
    """
    return Rich(template, tuple((name, as_value(values[name])) for name in sorted(values)))


def is_plain(text: Phrase) -> bool:
    """Whether it has no tags."""
    return not (isinstance(text, Rich) and "[" in str(text.template))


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
