"""The objects that a scene was built with, which are those that a game's variables hold.

A save says which of its objects are these, so that a load in another process can write into their
counterparts, and never into an object that merely lies in the same place now.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.kernel.state.scanning import Scanner
from ecs_hyperview.saves.forms import form_of
from ecs_hyperview.saves.names import Names, default_name
from ecs_hyperview.saves.patching import KEPT, Column
from ecs_hyperview.saves.resources import ResourceList

MAX_PATH = 200
"""Characters. What lies deeper has no name."""


class Origins:
    """A world resource, made at its first step or load."""

    def __init__(self, world: World) -> None:
        self.next_entity = world.next_entity
        self.parts: dict[type, Column] = {}
        """The components that just one place held."""
        self.named: dict[str, Any] = {}
        """Every other mutable object, by the path to it."""
        names, scanner = world.resource(Names), Scanner(form_of)
        resources = ResourceList(world, names)
        holders = Counter({*resources.references, *map(id, resources.all.values())})
        for resource in resources.with_fields.values():
            if (named := names.stack_origins.get(type(resource))) is None:
                named = name_contents(resource, scanner, holders)
            holders.update(map(id, named.values()))
            self.named |= named
        of_resources, roots = set(holders), []
        for kind in sorted(world.component_types(), key=default_name):
            table, name = world.table(kind), default_name(kind)
            self.parts[kind] = table.entities[:], table.columns[0][:]
            holders.update(map(id, table.columns[0]))
            if kind not in KEPT:
                for row in scanner.holding_any(table.columns[0]):
                    roots.append((f"{table.entities[row]}.{name}", table.columns[0][row]))
        named = _name_all(roots, scanner, holders)
        for kind, (entities, parts) in self.parts.items():
            if any(holders[id(part)] > 1 for part in parts):
                rows = list(zip(entities, parts, strict=True))
                shared = {id(it): (e, it) for e, it in reversed(rows) if holders[id(it)] > 1}
                for entity, part in shared.values():
                    if id(part) not in of_resources and scanner.memento_of(part):
                        named[f"{entity}.{default_name(kind)}"] = part
                rows = [row for row in rows if id(row[1]) not in shared]
                self.parts[kind] = [e for e, _ in rows], [it for _, it in rows]
        heap = Heap(scanner)
        heap.refer_to(resources.references)
        heap.walk([it for it in named.values() if holders[id(it)] > 1])
        heap.hash_nodes()
        for path, it in named.items():
            # Another run may share another list here, such as the other of two roads.
            self.named[f"{path}={heap.digest(it):x}" if holders[id(it)] > 1 else path] = it

    def replaced(self, kind: type, column: Column) -> list[int]:
        """Those of the first entities whose component is not the one that they began with."""
        first = dict(zip(*self.parts.get(kind, ((), ())), strict=True))
        pairs = zip(*column, strict=True)
        return [e for e, part in pairs if e < self.next_entity and first.get(e) is not part]


def name_contents(
    resource: object, scanner: Scanner | None = None, holders: Counter[int] | None = None
) -> dict[str, Any]:
    """The mutable objects inside a resource, by their paths."""
    roots = [(default_name(type(resource)), resource)]
    return _name_all(roots, scanner or Scanner(form_of), holders or Counter([id(resource)]))


def _name_all(
    roots: Iterable[tuple[str, Any]], scanner: Scanner, holders: Counter[int]
) -> dict[str, Any]:
    """Searches breadth first, and counts in `holders` how often each object is met."""
    named: dict[str, Any] = {}
    waiting = list(roots)
    for path, holder in waiting:
        for key, held in scanner.held_by(holder):
            holders[id(held)] += 1
            if holders[id(held)] == 1 and len(path) < MAX_PATH and scanner.memento_of(held):
                name = f"{path}.{key}"
                while name in named:
                    name += "+"
                named[name] = held
                waiting.append((name, held))
    return named
