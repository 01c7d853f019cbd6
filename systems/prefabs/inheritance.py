"""Reads a prefab file, and merges each table over those that it extends."""

import difflib
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

MAX_DEPTH = 32
"""The longest chain of `extends` and children."""
MAX_ENTITIES = 1000
"""The most that one prefab may spawn, with its children's children."""


class PrefabError(ValueError):
    """A mistake in a prefab. Whoever catches it adds the file's name."""


@dataclass(slots=True)
class Definition:
    """A prefab as TOML values, with all that it inherits."""

    components: dict[str, dict[str, Any]] = field(default_factory=dict)
    children: dict[str, "Definition"] = field(default_factory=dict)
    size: int = 1
    """How many entities it spawns."""
    is_base: bool = False
    """Whether another extends it, so that it may leave out a field that has no default."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """Ends a message with the nearest right name, or else lists them."""
    folded = {it.casefold(): it for it in known}
    if near := difflib.get_close_matches(name.casefold(), folded, 1):
        return f"did you mean {folded[near[0]]!r}?"
    listed = ", ".join(sorted(folded.values()))
    return f"there are: {listed or 'none'}" if len(folded) <= 20 else "check its spelling"


def read_definitions(text: str) -> dict[str, Definition]:
    """Each prefab of a file, after those that it extends."""
    try:
        tables = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise PrefabError(f"it is not valid TOML: {error}") from None
    done: dict[str, Definition] = {}

    def resolve(name: str, trail: tuple[str, ...]) -> Definition:
        if name in trail:
            circle = " -> ".join((*trail[trail.index(name) :], name))
            raise PrefabError(f"`extends` goes round in a circle: {circle}")
        if name not in done:
            done[name] = merge(Definition(), tables[name], name, (*trail, name))
        return done[name]

    def merge(base: Definition, table: Any, place: str, trail: tuple[str, ...]) -> Definition:
        if len(trail) > MAX_DEPTH:
            raise PrefabError(
                f"[{place}] lies more than {MAX_DEPTH} deep in `extends` and children"
            )
        table = dict(_table(table, f"[{place}]"))
        extends = table.pop("extends", [])
        for name in extends if isinstance(extends, list) else [extends]:
            if not isinstance(name, str) or name not in tables:
                hint = suggestion(str(name), tables)
                raise PrefabError(f"[{place}] extends {name!r}, which is no prefab; {hint}")
            (parent := resolve(name, trail)).is_base = True
            base = _overlaid(base, parent, place)
        made = _overlaid(base, Definition(), place)
        for name, child in _table(table.pop("children", {}), f"[{place}] children").items():
            if child is False:
                _drop(made.children, name, place)
            else:
                inner, under = f"{place}.children.{name}", made.children.get(name, Definition())
                made.children[name] = merge(under, child, inner, (*trail, inner))
        for name, fields in table.items():
            if fields is False:
                _drop(made.components, name, place)
            else:
                given = _table(fields, f"[{place}] {name}")
                made.components[name] = made.components.get(name, {}) | given
        return _counted(made, place)

    for name in tables:
        resolve(name, ())
    return done


def _overlaid(under: Definition, over: Definition, place: str) -> Definition:
    made = Definition(dict(under.components), dict(under.children))
    for name, fields in over.components.items():
        made.components[name] = made.components.get(name, {}) | fields
    for name, child in over.children.items():
        known = made.children.get(name)
        made.children[name] = _overlaid(known, child, place) if known else child
    return _counted(made, place)


def _counted(made: Definition, place: str) -> Definition:
    made.size = 1 + sum(child.size for child in made.children.values())
    if made.size > MAX_ENTITIES:
        raise PrefabError(f"[{place}] would spawn more than {MAX_ENTITIES:,} entities")
    return made


def _drop(inherited: dict[str, Any], name: str, place: str) -> None:
    if name not in inherited:
        hint = suggestion(name, inherited)
        raise PrefabError(f"[{place}] {name} is false, but it inherits no such thing; {hint}")
    del inherited[name]


def _table(value: Any, place: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise PrefabError(f"{place} is {value!r}; it must be a table, such as {{}}")
    return value
