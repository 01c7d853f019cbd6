"""Any change to a scene's state, as the difference between two documents of the save format."""

import json
from collections.abc import Iterator
from typing import Any

from ecs_hyperview.app.edits.values import names_in, objects_in
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.applying import apply
from ecs_hyperview.saves.encoding import compact
from ecs_hyperview.saves.memory import capture, replace_state
from ecs_hyperview.saves.names import Names
from ecs_hyperview.saves.origins import Origins
from ecs_hyperview.saves.pictures import write_pictures
from ecs_hyperview.saves.problems import Fault
from ecs_hyperview.saves.reading import read_document
from ecs_hyperview.saves.writing import encode_state

Patch = list[list[Any]]
"""`[path, value]` sets, `[path]` deletes, and `[path, start, stop, items]` splices a list."""


class StateDocument:
    """A scene's state now, from which a patch leads to another. Nothing need be registered."""

    def __init__(self, world: World) -> None:
        # With these origins a load writes into the objects of the moment, so variables stay good.
        self._world, self._names, self._origins = world, names_in(world), Origins(world)
        self._document = self._describe()

    def changes_since(self) -> Patch:
        return list(differences(self._document, self._describe(), []))

    def load_patched(self, patch: Patch) -> None:
        world, known = self._world, self._unregistered_calls()
        apply_patch(self._document, patch)
        if not self._unregistered_calls() <= known:
            raise Fault("makes a new use of a function that is not registered")
        saved = read_document(world, self._names, self._document, self._origins, (), ())
        replace_state(world, lambda: apply(world, saved))

    def _describe(self) -> Any:
        taken = capture(self._world)
        document = encode_state(taken, self._names, is_live=True, origins=self._origins)
        return json.loads(compact(document | {"pictures": write_pictures(taken.pictures)}))

    def _unregistered_calls(self) -> set[str]:
        """Where each function stands that a save could not name, and with what arguments."""
        registered, calls = self._world.resource(Names).copy(), set()
        for node in objects_in(self._document):
            for key, held in node.items():
                for item in held if type(held) is list else (held,):
                    name = item.get("$name") if type(item) is dict else None
                    if name is not None and registered.find(name) is None:
                        bound = held if key == "$partial" else node.get("args")
                        calls.add(compact([node.get("$type"), key, name, bound]))
        return calls


def differences(old: Any, new: Any, path: list[Any]) -> Iterator[list[Any]]:
    if _same(old, new):
        return
    if type(old) is type(new) is dict:
        yield from ([[*path, key]] for key in old if key not in new)
        for key, value in new.items():
            if key in old:
                yield from differences(old[key], value, [*path, key])
            else:
                yield [[*path, key], value]
    elif type(old) is type(new) is list:
        shorter = min(len(old), len(new))
        tail = next((n for n in range(shorter) if not _same(old[~n], new[~n])), shorter)
        for index in range(shorter - tail):
            yield from differences(old[index], new[index], [*path, index])
        if len(old) != len(new):
            yield [path, shorter - tail, len(old) - tail, new[shorter - tail : len(new) - tail]]
    else:
        yield [path, new]


def apply_patch(document: Any, patch: Patch) -> None:
    for (*path, last), *change in json.loads(compact(patch)):
        holder = document
        for key in path:
            holder = holder[key]
        match change:
            case []:
                del holder[last]
            case [value]:
                holder[last] = value
            case [start, stop, items]:
                holder[last][start:stop] = items
            case _:
                raise Fault("has a change of no known form")


def _same(one: Any, other: Any) -> bool:
    """Unlike `==`, it tells 1 from 1.0."""
    return bool(one == other) and compact(one) == compact(other)
