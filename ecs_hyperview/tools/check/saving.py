"""Tries a save, and finds the line that put an unsaveable value in the scene."""

import ast
import re
from collections.abc import Iterator

from ecs_hyperview.saves.documents import encode
from ecs_hyperview.saves.problems import UnsaveableError
from ecs_hyperview.systems.ui import active
from ecs_hyperview.tools.check.findings import Finding, Place
from ecs_hyperview.tools.check.playing import Play
from ecs_hyperview.tools.check.source import GameSource

_KEEP_CALLBACKS = {"after", "every", "tween", "Timer", "Call", "StateMachine", "State"}


def unsaveable(play: Play) -> Iterator[Finding]:
    """A scene that shows a menu is passed over: games save the scene under it."""
    for scene in play.scenes():
        try:
            if active(scene) is None:
                encode(scene)
        except UnsaveableError as error:
            yield refusal(play.source, error)


def refusal(source: GameSource, error: UnsaveableError) -> Finding:
    message = " ".join(str(error).split()).rstrip(".")
    return Finding(_place_of(source, message), f"a save would fail: {message}.")


def _place_of(source: GameSource, message: str) -> Place:
    words = re.findall(r"\w+", message)
    fields = set(re.findall(r"(?=\b(\w+)\.(\w+))", message))
    ranked = [
        (-rank, Place(file, getattr(node, "lineno", 0)))
        for file, tree in source.trees.items()
        for node in ast.walk(tree)
        if (rank := _rank(node, words, fields))
    ]
    return min(ranked)[1] if ranked else Place(next(iter(source.trees)), 0)


def _rank(node: ast.AST, words: list[str], fields: set[tuple[str, str]]) -> int:
    """How surely this is what a message with these words and `Class.field` pairs is about."""
    owners = {owner for owner, _ in fields}
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            is_asked_for = "register" in words and name in words[words.index("register") + 1 :][:1]
            return 4 if is_asked_for else int(name in words and isinstance(node, ast.ClassDef))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            given = [*arguments, *(keyword.value for keyword in keywords)]
            if "lambda" in words and any(isinstance(value, ast.Lambda) for value in given):
                return 3 if name in _KEEP_CALLBACKS | owners else 0
            return 2 if name in owners and given else 0
        case ast.Attribute(attr=name, ctx=ast.Store()):
            return 3 if any(name == field for _, field in fields) else 0
    return 0
