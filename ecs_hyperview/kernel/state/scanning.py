"""Finds the mutable objects that a value holds, through any tuples and frozen objects."""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc
from ecs_hyperview.kernel.state.mementos import (
    ATOM,
    BLOB,
    FROZEN,
    OBJECT,
    UNSET,
    ClassForm,
    Memento,
    remember,
)

MAX_DEPTH = 80
"""How deep values may lie inside one another, in a scene and in a file."""
CACHED_ITEMS = 200_000
SHORT = 4
"""A tuple of so few numbers is not worth looking up."""

TOO_DEEP = object()
"""Stands for what lies below MAX_DEPTH."""


@final
@cclass
class Constant:
    """A value that can never change, however deep one looks."""

    value: Any
    digest: Bits
    """0 until it is hashed."""


@final
@cclass
class Scanner:
    """Knows the form of each class that it has met, and the constants that it has seen lately."""

    constants: dict[int, Any]
    """By `id`."""
    _forms: dict[Any, Any]
    _find_form: Callable[[Any], Any]
    _cached: int

    def __init__(self, find_form: Callable[[Any], Any]) -> None:
        self._find_form, self._forms, self.constants, self._cached = find_form, {}, {}, 0

    def memento_of(self, subject: Any) -> Memento | None:
        """None for an object that never changes, or is closed."""
        form: ClassForm = self.form_of(subject)
        return remember(subject, form) if OBJECT <= form.how <= BLOB else None

    def held_by(self, subject: Any) -> list[tuple[Any, Any]]:
        """The mutable or closed objects directly in one, each with its field or its place."""
        form: ClassForm = self.form_of(subject)
        found: list[tuple[Any, Any]] = []
        if form.how < OBJECT or form.how >= BLOB:
            return found
        memento: Memento = remember(subject, form)
        links: list[Any] = []
        for place in range(len(memento.values)):
            self.scan(memento.values[place], links, 0)
            if links:
                key: Any = place
                if place < len(form.names):
                    key = form.names[place]
                elif isinstance(subject, dict) or form.how == OBJECT:
                    name = memento.values[place - 1]
                    key = name if type(name) is str else place
                found += [(key, link) for link in links]
                links = []
        return found

    def holding_any(self, subjects: list[Any]) -> list[int]:
        """The places of those for which `held_by` finds anything."""
        found = []
        for place in range(len(subjects)):
            form: ClassForm = self.form_of(subjects[place])
            if OBJECT <= form.how < BLOB and self.links_of(remember(subjects[place], form)):
                found.append(place)
        return found

    def form_of_class(self, kind: Any) -> ClassForm:
        form: ClassForm = self._forms.setdefault(kind, self._find_form(kind))
        return form

    @cfunc
    def form_of(self, value: Any) -> ClassForm:
        form: ClassForm | None = self._forms.get(type(value))
        if form is None:
            form = self._forms[type(value)] = self._find_form(type(value))
        return form

    @cfunc
    def links_of(self, memento: Memento) -> list[Any]:
        links: list[Any] = []
        if memento.form.how != BLOB:
            for value in memento.values:
                self.scan(value, links, 0)
        return links

    @cfunc
    def scan(self, value: Any, links: list[Any], depth: int) -> None:
        """Adds to `links` the value, if it is mutable or closed, or else all such inside it."""
        kind = type(value)
        if kind is float or kind is int or kind is bool or kind is str or value is None:
            return
        if value is UNSET or (kind is tuple and is_short(value)):
            return
        form: ClassForm = self.form_of(value)
        if form.how >= OBJECT:
            links.append(value)
        elif depth > MAX_DEPTH:
            links.append(TOO_DEEP)
        elif form.how != ATOM and id(value) not in self.constants:
            before: int = len(links)
            items = items_in(value, form)
            for item in items:
                self.scan(item, links, depth + 1)
            if len(links) == before:
                self._keep(value, len(items))

    @cfunc
    def _keep(self, value: Any, length: int) -> None:
        self._cached += length + SHORT
        if self._cached > CACHED_ITEMS:
            self.constants, self._cached = {}, 0
        constant: Constant = Constant.__new__(Constant)
        constant.value, constant.digest = value, 0
        self.constants[id(value)] = constant


@cfunc
def items_in(value: Any, form: ClassForm) -> list[Any]:
    if form.how == FROZEN:
        return [getattr(value, name, UNSET) for name in form.names]
    return list(value)


@cfunc
def is_short(items: tuple[Any, ...]) -> bool:
    if len(items) > SHORT:
        return False
    for item in items:  # noqa: SIM110 - a generator would be no C loop
        if type(item) is not float and type(item) is not int:
            return False
    return True
