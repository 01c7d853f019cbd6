"""Finds a game's texts, and writes them to a `.po` file for a translator."""

import ast
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import polib
from babel import Locale, UnknownLocaleError
from babel.messages.plurals import get_plural

from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.backends import disk
from ecs_hyperview.components.rich import verbatim
from ecs_hyperview.errors import BadFileError, HyperViewError
from ecs_hyperview.systems.input import (
    CONTROLS,
    DEFAULT_BINDINGS,
    EITHER_SIDE,
    action_label,
    us_label,
)
from ecs_hyperview.systems.translation import FRAMEWORK_WORDS, LANGUAGE_NAME, parse_po

_NO_PART_OF_A_GAME = {"build", "dist", "tests", "site-packages", "node_modules", "__pycache__"}


class Message(NamedTuple):
    text: str
    plural: str = ""
    place: tuple[str, str] | None = None
    """Its file and line."""
    comment: str = ""


def game_sources(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            it
            for it in folders
            if it[0] != "." and it not in _NO_PART_OF_A_GAME
            if not Path(parent, it, "pyvenv.cfg").exists()
        )
        yield from (
            Path(parent, it) for it in sorted(names) if it.endswith(".py") and it[:5] != "test_"
        )


def game_messages(folder: Path) -> Iterator[Message]:
    """The texts that are written out in calls of `tr`, and the names of the actions in `bind`."""
    for path in game_sources(folder):
        try:
            tree = ast.parse(path.read_bytes(), path)
        except (SyntaxError, ValueError) as error:
            raise BadFileError(f"script {str(path)!r} is not valid Python: {error}") from None
        calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
        for call in sorted(calls, key=lambda it: (it.lineno, it.col_offset)):
            name = ast.unparse(call.func).rpartition(".")[2]
            place = (path.relative_to(folder).as_posix(), str(call.lineno))
            texts = [_literal(it) for it in call.args[:2]]
            if name == "tr" and texts and texts[0]:
                plural = [_literal(it.value) for it in call.keywords if it.arg == "plural"]
                yield Message(texts[0], "".join([*texts[1:], *plural]), place)
            elif name == "bind":
                for action in filter(None, [*texts[:1], *(it.arg for it in call.keywords)]):
                    yield Message(verbatim(action_label(action)).text, "", place, "An action")


def framework_messages() -> Iterator[Message]:
    yield Message(LANGUAGE_NAME, comment="As its speakers write it, for the options screen")
    yield from (Message(it, comment="A ready screen") for it in FRAMEWORK_WORDS)
    yield from (Message(action_label(it), comment="An action") for it in DEFAULT_BINDINGS)
    for label in sorted({us_label(it) for it in (*CONTROLS, *EITHER_SIDE)}):
        if len(label.rstrip("0123456789")) > 1:
            yield Message(label, comment="A key or a button")


def update_po(path: Path, language: str, messages: Iterable[Message]) -> tuple[int, int]:
    """Keeps what has been translated. Returns how many texts are, and how many there are."""
    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise HyperViewError(f"{language!r} is no language's code, such as de or pt_BR") from None
    label = f"translation {str(path)!r}"
    file = parse_po(read_bytes(path, "translation") if path.exists() else b"", label)
    rule = get_plural(locale)
    defaults = {"Language": str(locale), "Plural-Forms": rule.plural_forms, "MIME-Version": "1.0"}
    encoding = {"Content-Type": "text/plain; charset=UTF-8", "Content-Transfer-Encoding": "8bit"}
    file.metadata = defaults | file.metadata | encoding
    known = {entry.msgid: entry for entry in file if not entry.msgctxt}
    wanted: dict[str, Any] = {}
    for text, plural, place, comment in messages:
        if text not in wanted:
            entry = wanted[text] = known.get(text) or polib.POEntry(msgid=text)
            entry.occurrences, entry.comment, entry.obsolete = [], comment, False
        entry = wanted[text]
        entry.occurrences += [place] if place else []
        if "{" in text + plural and "python-brace-format" not in entry.flags:
            entry.flags.append("python-brace-format")
        if plural:
            blank = dict.fromkeys(range(rule.num_plurals), "") | {0: entry.msgstr}
            entry.msgid_plural, entry.msgstr_plural = plural, blank | entry.msgstr_plural
            entry.msgstr = ""
    name = locale.get_display_name() or language
    wanted[LANGUAGE_NAME].msgstr = wanted[LANGUAGE_NAME].msgstr or name[:1].upper() + name[1:]
    # A text that is not written out in the source may still be shown, so its translation stays.
    others = [it for it in file if it is not wanted.get(it.msgid)]
    file[:] = [
        *wanted.values(),
        *(it for it in others if it.msgstr or any(it.msgstr_plural.values())),
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    disk.write(path, str(file).encode())
    return sum(entry.translated() for entry in wanted.values()), len(wanted)


def _literal(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
