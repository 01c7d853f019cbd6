"""Reads a `.po` file, and holds each translation to the places and tags of its original."""

import functools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ecs_hyperview.assets.text import decode_text
from ecs_hyperview.components.markup import parse
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.errors import BadFileError

_PLURAL_RULE = re.compile(r"plural\s*=\s*([^;]+)")
_OTHER_BREAKS = re.compile("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True, slots=True, eq=False)
class MessageCatalog:
    forms: dict[str, tuple[str, ...]]
    """By the original text: its translation, or one for each plural form. Some may be empty."""
    plural: Callable[[int], int]
    """Which form a count takes."""


def parse_po(data: bytes, label: str) -> Any:
    import polib  # On first use.

    # polib would end a line at these, though gettext does not.
    text = _OTHER_BREAKS.sub(lambda it: r"\f" if it[0] == "\f" else r"\n", decode_text(data, label))
    try:
        return polib.pofile(f"{text}\n\n", wrapwidth=100)
    except (OSError, ValueError, IndexError) as error:
        raise BadFileError(f"{label} is not a .po file: {error}") from None


@functools.lru_cache(maxsize=32)
def read_catalog(data: bytes, label: str) -> MessageCatalog:
    """Leaves out what is marked fuzzy or obsolete, as gettext does."""
    import gettext

    file, forms = parse_po(data, label), {}
    for entry in file:
        if entry.obsolete or entry.fuzzy or entry.msgctxt:
            continue
        plurals = entry.msgstr_plural
        own = tuple(plurals.get(n, "") for n in range(len(plurals))) or (entry.msgstr,)
        for form, text in enumerate(own):
            if problem := text and _problem(text, entry.msgid, entry.msgid_plural):
                line = _line_of(decode_text(data, label), entry.linenum) + form
                raise BadFileError(f"{label}, line {line}: {problem}")
        forms[entry.msgid] = own
    rule = _PLURAL_RULE.search(file.metadata.get("Plural-Forms", ""))
    try:
        # It takes only arithmetic on n. A template's rule is the word EXPRESSION.
        plural = gettext.c2py(rule[1] if rule and rule[1].strip() != "EXPRESSION" else "n != 1")
    except (ValueError, SyntaxError) as error:
        raise BadFileError(f"{label} has a bad rule in Plural-Forms: {error}") from None
    return MessageCatalog(forms, plural)


def _problem(text: str, original: str, plural: str) -> str | None:
    if len(text) > MAX_CHARACTERS:
        return f"the translation is longer than {MAX_CHARACTERS:,} characters"
    try:
        wanted = _places(original) | _places(plural)
    except ValueError:  # No `tr` can have that original, or it is a lone brace.
        return None
    try:
        found = _places(text)
    except ValueError as error:
        return str(error)
    names = {name for name, _ in wanted} | ({"n"} if plural else set())
    for name, form in sorted(found):
        if name not in names or (form and (name, form) not in wanted):
            listed = ", ".join(f"{{{it}}}" for it in sorted(names)) or "none"
            place = f"{{{name}:{form}}}" if form else f"{{{name}}}"
            return f"the original has no place {place}; it has {listed}"
    if lost := names - {name for name, _ in found} - ({"n"} if plural else set()):
        return f"the translation lacks the original's place {{{min(lost)}}}"
    return _tag_problem(text, f"{original}{plural}")


def _places(text: str) -> set[tuple[str, str]]:
    return {(piece.place, piece.text) for piece in parse(text, False) if piece.place}


def _tag_problem(text: str, original: str) -> str | None:
    try:
        icons = {piece.style.image for piece in parse(original)} | {None}
    except ValueError:  # Its brackets are only text.
        return None
    try:
        strange = {piece.style.image for piece in parse(text)} - icons
    except ValueError as error:
        return str(error) if "[" in original else None
    return f"the original has no [img={min(strange)}]" if strange else None


def _line_of(text: str, entry_line: int) -> int:
    """Of the first translation at or after the line on which an entry begins."""
    lines = enumerate(text.split("\n"), 1)
    found = (n for n, line in lines if n >= entry_line and line.lstrip().startswith("msgstr"))
    return next(found, entry_line)
