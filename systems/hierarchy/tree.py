"""Who rides on whom and who circles whom, and the places that follow from that."""

from collections.abc import Mapping
from typing import Any

from ecs_hyperview.components.gob import Gob, Perspective
from ecs_hyperview.components.parent import Orbit, Parent
from ecs_hyperview.components.rules import check
from ecs_hyperview.core.world import Restored, SavedEntities, World
from ecs_hyperview.geometry.transform import depth_scale
from ecs_hyperview.kernel.fields.batches.riding import Placer
from ecs_hyperview.systems.bodies import BodyCache, Movement, Outlines, Placed

Link = Parent | Orbit
Attachment = tuple[int, Link, Gob, Gob, Perspective | None]
"""An entity, its link, its Gob, and its parent's Gob and Perspective."""
_NOBODY: set[int] = set()


class Hierarchy:
    """The tree of riders and orbiters. An entity with both components rides. A resource."""

    def __init__(self, world: World) -> None:
        self._world = world
        self.placer = Placer((Gob, Parent, Orbit), world.resource(Outlines).to_middle, depth_scale)
        self._links = [world.changes(Parent, "entity"), world.changes(Orbit, "parent")]
        self._touched = world.watch(Gob, Perspective)
        self._stale: set[int] = set()
        self._parents: dict[int, int] = {}
        self._children: dict[int, set[int]] = {}
        self._attached: dict[int, Attachment] = {}
        """Each comes after its parent."""
        self._attachments: list[Attachment] = []
        self._doomed: list[int] = []
        self.before_physics: dict[int, complex] = {}
        """Where each rider that has Physics was, earlier in this step."""
        world.on(Placed, self._bring_along)
        world.on_add(Parent, self._admit, existing=True)
        world.on_add(Orbit, self._admit, existing=True)
        world.on_remove(Gob, self._take_riders_along)
        world.on(Restored, lambda _: self.attachments())

    def attachments(self) -> list[Attachment]:
        """Every rider and orbiter that can be placed, each after its parent."""
        stale, touched = self._stale, self._touched
        for links in self._links:
            stale.update(links.take())
        # With those that were admitted: a link that has come and gone since is on no list.
        for entity in stale:
            self._link(entity)
        if touched:
            stale |= (self._parents.keys() & touched) | (self._children.keys() & touched)
            touched.clear()
        if stale:
            family = list(stale)
            for entity in family:
                family += (children := self._children.get(entity, _NOBODY) - stale)
                stale |= children
            order = _parents_first({it: self._parents[it] for it in stale if it in self._parents})
            for entity in stale:
                self._attached.pop(entity, None)
            self._attached.update((it, found) for it in order if (found := self._attachment(it)))
            self._attachments = list(self._attached.values())
            stale.clear()
        return self._attachments

    def _link(self, entity: int) -> None:
        """Notes what the entity now rides on or circles, if anything."""
        if (old := self._parents.pop(entity, None)) is not None:
            self._children[old].remove(entity)
            if not self._children[old]:
                del self._children[old]
        if parent := _parent_of(self._world.components(entity)):
            self._parents[entity] = parent
            self._children.setdefault(parent, set()).add(entity)

    def despawn_orphans(self) -> None:
        """Despawns the riders whose parent went in a way that no hook saw."""
        if len(self.attachments()) < len(self._parents):
            for entity, link in self._world.query(Parent):
                if not self._world.alive(link.entity):
                    self._world.despawn(entity)

    def descendants(self, entity: int) -> list[Attachment]:
        """What rides on or circles an entity, however indirectly, each after its parent."""
        found = {entity: None}
        queue = [entity]
        for parent in queue:
            for child in sorted(self._children.get(parent, ())):
                if child not in found and _parent_of(self._world.components(child)) == parent:
                    found[child] = None
                    queue.append(child)
        return [attachment for child in queue[1:] if (attachment := self._attachment(child))]

    def check_saved(self, entities: SavedEntities) -> None:
        parents = {entity: orbit.parent for entity, orbit in entities.query(Orbit)}
        _parents_first(parents | {entity: link.entity for entity, link in entities.query(Parent)})

    def _attachment(self, entity: int) -> Attachment | None:
        parts = self._world.components(entity)
        above = self._world.components(_parent_of(parts))
        if Gob not in parts or Gob not in above:
            return None
        link = parts.get(Parent) or parts[Orbit]
        return entity, link, parts[Gob], above[Gob], above.get(Perspective)

    def _admit(self, entity: int, link: Link) -> None:
        world = self._world
        parent = _parent_of(world.components(entity))
        # Only an entity that has children, or is its own parent, can close a cycle.
        if parent == entity or entity in self._children:
            chain, child = {}, entity
            while child not in chain and (above := _parent_of(world.components(child))):
                chain[child], child = above, above
            _parents_first(chain)
        self._link(entity)
        self._stale.add(entity)
        if attachment := self._attachment(entity):
            check(parent, attachment[3])
            self.placer.settle([attachment], False)
            world.resource(Movement).placed(entity)

    def _bring_along(self, event: Placed) -> None:
        if event.entity in self._children:
            attachments = self.descendants(event.entity)
            self.placer.settle(attachments, False)
            for attachment in attachments:
                self._world.resource(BodyCache).jumped(attachment[0])

    def _take_riders_along(self, entity: int, _: Gob) -> None:
        if entity not in self._children or self._world.alive(entity):
            return
        self._doomed.append(entity)
        if len(self._doomed) > 1:
            return  # The loop below is already running: a long chain must not recurse.
        try:
            for parent in self._doomed:
                for child in sorted(self._children.get(parent, ())):
                    if (link := self._world.find(child, Parent)) and link.entity == parent:
                        self._world.despawn(child)
        finally:
            self._doomed.clear()


def _parent_of(parts: Mapping[type, Any]) -> int:
    """The entity that these components ride on or circle, or 0."""
    parent: int = parts[Parent].entity if Parent in parts else 0
    return parent or (parts[Orbit].parent if Orbit in parts else 0)


def _parents_first(parents: Mapping[int, int]) -> list[int]:
    """The children in an order that has each after its parent. Raises for a cycle."""
    order: dict[int, None] = {}
    for entity in sorted(parents):
        chain: dict[int, None] = {}
        while entity in parents and entity not in order:
            if entity in chain:
                cycle = [*list(chain)[list(chain).index(entity) :], entity]
                raise ValueError(
                    f"entity {entity}: Parent.entity and Orbit.parent make a cycle "
                    f"({' -> '.join(map(str, cycle[:12]))}); remove one of its links"
                )
            chain[entity], entity = None, parents[entity]
        order.update(dict.fromkeys(reversed(chain)))
    return list(order)
