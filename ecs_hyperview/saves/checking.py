"""Holds the plugins' objects in a save to their ranges and types, as `spawn` would."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from numbers import Real
from operator import attrgetter
from os import PathLike
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, is_typeddict

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.picture import ImageRef, MadePicture
from ecs_hyperview.components.rules import CHECKED, Rule, span_of
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import SavedEntities, World, present_systems
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.kernel.fields.records import columns_of, distinct
from ecs_hyperview.kernel.fields.screening import outside
from ecs_hyperview.saves.pictures import check_images
from ecs_hyperview.saves.problems import Fault, describe, shown
from ecs_hyperview.saves.tables import SavedTable

_T = TypeVar("_T")
_Test = Callable[[Any], bool]


def check_fields(
    made: Mapping[type, list[Any]], owners: Mapping[int, int], tables: Mapping[type, SavedTable]
) -> list[tuple[ImageRef, str]]:
    """Raises for a bad field, and returns each image that the objects show, with its place.

    `owners` gives the entity of a component that was `made`, by the component's `id`.
    """
    images: dict[Any, str] = {}
    for kind, table in tables.items():
        if prefix_of(kind) or kind in CHECKED:
            _check_columns(kind, {**table.columns, **table.floats}, table.entities, images)
    for kind, instances in made.items():
        columns = {name: list(map(attrgetter(name), instances)) for name, _, _ in _fields(kind)}
        _check_columns(kind, columns, [owners.get(id(it)) for it in instances], images)
    return list(images.items())


def check_live(world: World, made: Mapping[type, list[Any]]) -> None:
    """Raises for what a load would refuse of a world. `made` are the objects in no table."""
    images: dict[Any, str] = {}
    in_tables: set[int] = set()
    for kind in world.component_types():
        if (prefix_of(kind) or kind in CHECKED) and (fields := _fields(kind)):
            # The world has held a marked class to its rules already.
            rules = CHECKED.get(kind, ())
            names = tuple(name for name, _, images in fields if images or name not in rules)
            table = world.table(kind)
            columns = dict(zip(names, columns_of(table.columns[0], names), strict=True))
            _check_columns(kind, columns, table.entities, images)
            in_tables.update(map(id, table.columns[0]) if kind in made else ())
    rest = {kind: [it for it in made[kind] if id(it) not in in_tables] for kind in made}
    check_images([*images.items(), *check_fields(rest, {}, {})], world.resource(Assets), {})
    ask_checkers(world, _LiveEntities(world))


def ask_checkers(world: World, entities: SavedEntities) -> None:
    """Lets systems and resources refuse what their add hooks would have refused."""
    for checker in (*world.resources_so_far, *present_systems(world)):
        if check := getattr(checker, "check_saved", None):
            try:
                check(entities)
            except Exception as error:
                raise Fault(f"holds what the scene refuses: {describe(error)}") from error


class _LiveEntities(SavedEntities):
    def __init__(self, world: World) -> None:
        self._world = world

    def __len__(self) -> int:
        return len(self._world)

    def __iter__(self) -> Iterator[int]:
        return iter(self._world.table().entities[:])

    def __getitem__(self, entity: int) -> Mapping[type, Any]:
        if not self._world.alive(entity):
            raise KeyError(entity)
        return self._world.components(entity)

    def query(self, kind: type[_T]) -> list[tuple[int, _T]]:
        return list(self._world.query(kind))


def _check_columns(
    kind: type,
    columns: Mapping[str, list[Any] | Floats],
    entities: Sequence[int | None],
    images: dict[Any, str],
) -> None:
    for name, rule, shows_images in _fields(kind):
        if (values := columns.get(name)) is None:
            continue
        if isinstance(values, np.ndarray):
            least, greatest = span_of(rule)
            values = [] if least <= values.min() <= values.max() <= greatest else values.tolist()
        # Most fields hold the same few objects, and each is looked at once.
        objects, index = distinct(values)
        row = 0
        for place in outside(objects, *span_of(rule)):
            value, row = objects[place], index.index(place, row)
            if not _allows(rule, value):
                reason = f"is {shown(value)}; it must be {rule.wanted}"
                raise Fault(reason).within(_place(entities[row], kind, name))
            for image in _images(value) if shows_images else ():
                if image not in images:
                    images[image] = _place(entities[row], kind, name)


def _allows(rule: Rule, value: object) -> bool:
    try:
        return rule.allows(value)
    except Exception:  # A rule expects a programmer's mistakes, not any value that a file can hold.
        return False


def _place(entity: int | None, kind: type, field: str) -> str:
    return f"{'' if entity is None else f'entity {entity}: '}{kind.__name__}.{field}"


@cache
def _fields(kind: type) -> list[tuple[str, Rule, bool]]:
    """Each field's name and rule, and whether it holds images."""
    if not dataclasses.is_dataclass(kind) or issubclass(kind, MadePicture):
        return []
    if not prefix_of(kind):
        return [(name, rule, False) for name, rule in CHECKED[kind].items()]
    fields = [field for field in dataclasses.fields(kind) if not field.metadata.get("transient")]
    rules = CHECKED.get(kind, {})  # It has those of quoted annotations too.
    return [(f.name, rules.get(f.name) or _rule(f.type), _mentions_images(f.type)) for f in fields]


def _rule(hint: Any) -> Rule:
    if get_origin(hint) is Annotated and isinstance(rule := hint.__metadata__[0], Rule):
        return rule
    name = hint.__name__ if isinstance(hint, type) else str(hint)
    return Rule(_test(hint), f"of the type {name}")


def _test(hint: Any) -> _Test:
    """Accepts whatever works where the annotation is asked for: a list for a tuple, 1 for True."""
    origin, args = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return _rule(hint).allows
    if origin in (Union, UnionType):
        tests = [_test(arg) for arg in args]
        return lambda value: any(test(value) for test in tests)
    if origin in (tuple, list, Sequence):
        tests = [_test(arg) for arg in args if arg is not ...] or [_test(Any)]
        if len(tests) == 1:
            return lambda value: _is_sequence(value) and all(map(tests[0], value))
        return lambda value: (
            _is_sequence(value)
            and len(value) == len(tests)
            and all(test(item) for test, item in zip(tests, value, strict=True))
        )
    if origin is bool:
        return lambda value: isinstance(value, int | float | np.number | np.bool_ | NoneType)
    if origin in (int, float):
        return lambda value: isinstance(value, int | float | Real)
    structural = origin is Any or is_typeddict(origin) or getattr(origin, "_is_protocol", False)
    if isinstance(origin, type) and not structural:
        return lambda value: isinstance(value, origin)
    return lambda _: True


def _is_sequence(value: object) -> bool:
    return isinstance(value, tuple | list) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _mentions_images(hint: Any) -> bool:
    is_picture = isinstance(hint, type) and issubclass(hint, MadePicture)
    return is_picture or any(map(_mentions_images, get_args(hint)))


def _images(value: object) -> Iterator[ImageRef]:
    for item in value if isinstance(value, tuple | list) else (value,):
        if isinstance(item, str | PathLike | MadePicture):
            yield item
