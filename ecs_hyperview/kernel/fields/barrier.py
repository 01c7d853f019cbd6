"""The write barrier, and the map from a component to the journals that it reports to.

The build puts barrier.pxi in the place of this module.
"""

from collections.abc import Callable
from types import MemberDescriptorType
from typing import TYPE_CHECKING, Any
from weakref import ref

from ecs_hyperview.kernel.fields.slots import DELETED

if TYPE_CHECKING:
    from ecs_hyperview.kernel.fields.journal import Journal

_links: dict[int, list[tuple["ref[Links]", int]]] = {}


class Links:
    """The components that report to one journal. It keeps neither them nor the journal alive."""

    def __init__(self, journal: "Journal") -> None:
        self.shared = False
        """Whether any of them may report elsewhere too, as one that two worlds hold does."""
        self.found = -1
        """The row that `holder` has just found."""
        self._journal, self._self = ref(journal), ref(self)
        self._addresses: dict[int, int] = {}

    def __del__(self, links: dict[int, Any] = _links) -> None:
        for address in set(self._addresses.values()):
            links[address] = [link for link in links.get(address, ()) if link[0] is not self._self]
            if not links[address]:
                del links[address]

    def link(self, part: object, row: int) -> None:
        for other, _ in _links.get(id(part), ()):
            if (links := other()) is not None:
                links.shared = self.shared = True
        _links[id(part)] = [*_links.get(id(part), ()), (self._self, row)]
        self._addresses[row] = id(part)

    def unlink(self, row: int) -> None:
        address = self._addresses.pop(row)
        left = [it for it in _links.pop(address) if it[0] is not self._self or it[1] != row]
        if left:
            _links[address] = left


def holder(part: object, skipped: int) -> "Journal | None":
    """A journal that has this component, after passing over so many."""
    for reference, row in _links.get(id(part), ()):
        links = reference()
        if links is not None and (journal := links._journal()) is not None:  # noqa: SLF001
            if not skipped:
                links.found = row
                return journal
            skipped -= 1
    return None


class _Barrier(property):
    slot: Any


def guard(kind: type, name: str, field: int) -> bool:
    """Puts the barrier on a field, if that is a slot. Returns whether it is."""
    slot = next((vars(base)[name] for base in kind.__mro__ if name in vars(base)), None)
    slot = slot.slot if isinstance(slot, _Barrier) else slot
    if not isinstance(slot, MemberDescriptorType) or kind.__getattribute__ is not _GET:
        return False
    get: Callable[[Any], Any] = slot.__get__

    def write(part: object, value: object = DELETED) -> None:
        try:
            before = get(part) if id(part) in _links else DELETED
        except AttributeError:
            before = DELETED
        if value is DELETED:
            slot.__delete__(part)
        else:
            slot.__set__(part, value)
        if value is not before and (journal := holder(part, 0)) is not None:
            journal.written(part, field, before, value)

    barrier = _Barrier(get, write, write, "")
    barrier.slot = slot
    setattr(kind, name, barrier)
    return True


_GET: object = object.__getattribute__
