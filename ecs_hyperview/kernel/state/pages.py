"""Every entity's components, in pages that are copied on write, so that snapshots share them."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc
from ecs_hyperview.kernel.common.splitmix import ALL_BITS
from ecs_hyperview.kernel.state.hasher import Hasher, mix
from ecs_hyperview.kernel.state.heap import Heap
from ecs_hyperview.kernel.state.mementos import APART, OBJECT, ClassForm, Memento

PAGE_SIZE = 128
ROW_BYTES = 150


@final
@cclass
class EntityRow:
    """One entity at one time. It never changes."""

    entity: int
    parts: dict[Any, Any]
    mementos: list[Any]
    """Of the components that hold nothing mutable, and whose writes the barrier notices."""
    constants: list[Any]
    """The components that can never change."""
    loose: list[Any]
    """The others, which the heap has to compare."""
    digest: Bits
    """Of all but the loose ones. 0 until it is hashed, and for good if any counts time."""


@final
@cclass
class EntityPages:
    _heap: Heap
    _pages: dict[int, list[Any]]
    _own: set[int]
    """The pages that nothing else has, which may therefore be written."""
    _loose: dict[int, list[Any]]
    _hashed: dict[int, list[Any]]
    """The pages whose rows make up `_total`."""
    _total: Bits
    _counting: dict[int, Any]
    """The rows of those pages that are left out of it, since their hashes change with time."""

    def __init__(self, heap: Heap) -> None:
        self._heap, self._pages, self._own = heap, {}, set()
        self._loose, self._hashed, self._total, self._counting = {}, {}, 0, {}

    def share(self) -> dict[int, list[Any]]:
        """The pages as they are now, for good."""
        self._own = set()
        return self._pages.copy()

    def put(self, entity: int, given: Any) -> None:
        """Reads an entity's components, given by type, afresh. None removes the entity."""
        if given is None:
            self._store(entity, None)
            return
        row: EntityRow = _new_row(entity, {}, [], [], [])
        for kind, part in given.items():
            form: ClassForm = self._heap.scanner.form_of(part)
            if not form.omitted:
                row.parts[kind] = part
                self._sort(row, part, form)
        self._store(entity, row)

    def reread(self, kind: Any, entities: Any) -> None:
        """Reads one component of each of these entities again."""
        memento: Memento
        for entity in entities:
            old: EntityRow | None = self._row(entity)
            if old is None or kind not in old.parts:
                continue
            part = old.parts[kind]
            row: EntityRow = _new_row(entity, old.parts, [], old.constants, [])
            for memento in old.mementos:
                if memento.subject is not part:
                    row.mementos.append(memento)
            for other in old.loose:
                if other is not part:
                    row.loose.append(other)
            self._sort(row, part, self._heap.scanner.form_of(part))
            self._store(entity, row)

    def loose_parts(self) -> list[Any]:
        """In an order that depends on the state alone."""
        found: list[Any] = []
        for entity in sorted(self._loose):
            found += self._loose[entity]
        return found

    def owners(self, objects: list[Any]) -> list[tuple[int, Any]]:
        """The entity of each of these that is a loose component."""
        wanted = set(map(id, objects))
        found = []
        parts: list[Any]
        for entity, parts in self._loose.items() if wanted else ():
            for part in parts:
                if id(part) in wanted:
                    found.append((entity, part))
        return found

    def go_back(self, pages: dict[int, list[Any]]) -> tuple[dict[int, Any], list[Any]]:
        """Becomes what `share` gave, and gives the noticed components their fields back.

        Returns the parts, or None, of each entity that had others, and each entity and component
        that was written.
        """
        changes: dict[int, Any] = {}
        written: list[Any] = []
        old: EntityRow | None
        new: EntityRow | None
        memento: Memento
        for old, new in _differences(self._pages, pages):
            if new is None:
                assert old is not None
                changes[old.entity] = None
                self._loose.pop(old.entity, None)
                continue
            if old is None or not _same_parts(old.parts, new.parts):
                changes[new.entity] = new.parts.copy()
            for memento in new.mementos:
                if (old is None or memento not in old.mementos) and memento.differs():
                    memento.write(memento.subject)
                    written.append((new.entity, memento.subject))
            self._note_loose(new)
        self._pages, self._own = pages.copy(), set()
        return changes, written

    def digest(self) -> int:
        """The hash of all entities, once the heap has hashed the loose components."""
        old: EntityRow | None
        new: EntityRow | None
        pages = self.share()
        total: Bits = self._total
        for old, new in _differences(self._hashed, pages):
            if old is not None:
                total ^= old.digest
                self._counting.pop(old.entity, None)
            if new is not None and _counts_time(new):
                self._counting[new.entity] = new
            elif new is not None:
                new.digest = new.digest or self._hash_row(new)
                total ^= new.digest
        self._hashed, self._total = pages, total
        row: EntityRow
        for row in self._counting.values():
            total ^= self._hash_row(row)
        parts: list[Any]
        for entity, parts in self._loose.items():
            for part in parts:
                total = (total + mix(entity, self._heap.hasher.of_value(part, 0))) & ALL_BITS
        return total

    @cfunc
    def _hash_row(self, row: EntityRow) -> Bits:
        hasher: Hasher = self._heap.hasher
        memento: Memento
        total: Bits = 0
        for memento in row.mementos:
            if memento.form.counted < 0:
                memento.digest = memento.digest or hasher.of_items(memento.form, memento.values, 0)
                total = (total + memento.digest) & ALL_BITS
            else:
                memento.digest = memento.digest or hasher.of_fields(memento.form, memento.values, 0)
                digest: Bits = hasher.of_counting(memento.form, memento.subject, memento.digest)
                total = (total + digest) & ALL_BITS
        for part in row.constants:
            total = (total + mix(1, hasher.of_value(part, 0))) & ALL_BITS
        return mix(total, row.entity)

    @cfunc
    def _sort(self, row: EntityRow, part: Any, form: ClassForm) -> None:
        links: list[Any] = []
        if form.noticed:
            memento: Memento = self._heap.read(part, form)
            if not self._heap.scanner.links_of(memento):
                if form.counted >= 0:
                    memento.values[form.counted] = APART
                row.mementos.append(memento)
                return
        elif form.how < OBJECT:
            self._heap.scanner.scan(part, links, 0)
            if not links:
                row.constants.append(part)
                return
        place = 0
        while place < len(row.loose):
            if self._heap.scanner.form_of(row.loose[place]).label > form.label:
                break
            place += 1
        row.loose.insert(place, part)

    @cfunc
    def _row(self, entity: int) -> EntityRow | None:
        page: list[Any] | None = self._pages.get(entity // PAGE_SIZE)
        return None if page is None else page[entity % PAGE_SIZE]

    @cfunc
    def _store(self, entity: int, row: EntityRow | None) -> None:
        key: Any = entity // PAGE_SIZE
        if key not in self._own:
            self._pages[key] = list(self._pages.get(key, _EMPTY_PAGE))
            self._own.add(key)
            self._heap.grown += 8 * PAGE_SIZE
        page: list[Any] = self._pages[key]
        page[entity % PAGE_SIZE] = row
        if row is not None:
            self._heap.grown += ROW_BYTES
            self._note_loose(row)
        else:
            self._loose.pop(entity, None)
            if page == _EMPTY_PAGE:
                del self._pages[key]
                self._own.discard(key)

    @cfunc
    def _note_loose(self, row: EntityRow) -> None:
        if row.loose:
            self._loose[row.entity] = row.loose
        elif self._loose:
            self._loose.pop(row.entity, None)


_EMPTY_PAGE: list[Any] = [None] * PAGE_SIZE


def rows_in(pages: dict[int, list[Any]]) -> list[Any]:
    """Every EntityRow, in id order."""
    return [row for key in sorted(pages) for row in pages[key] if row is not None]


def by_class(rows: list[Any]) -> dict[Any, tuple[list[int], list[Any]]]:
    """For each class, the entities that have one and their components."""
    found: dict[Any, tuple[list[int], list[Any]]] = {}
    row: EntityRow
    for row in rows:
        entity: Any = row.entity
        for kind, part in row.parts.items():
            column = found.get(kind)
            if column is None:
                column = found[kind] = ([], [])
            column[0].append(entity)
            column[1].append(part)
    return found


@cfunc
def _new_row(
    entity: int, parts: dict[Any, Any], mementos: list[Any], constants: list[Any], loose: list[Any]
) -> EntityRow:
    row: EntityRow = EntityRow.__new__(EntityRow)
    row.entity, row.parts, row.digest = entity, parts, 0
    row.mementos, row.constants, row.loose = mementos, constants, loose
    return row


@cfunc
def _counts_time(row: EntityRow) -> bool:
    memento: Memento
    for memento in row.mementos:  # noqa: SIM110 - a generator would be no C loop
        if memento.form.counted >= 0:
            return True
    return False


@cfunc
def _differences(these: dict[int, list[Any]], those: dict[int, list[Any]]) -> list[Any]:
    """Each pair of rows for one entity that are not the same row. Either may be None."""
    found: list[Any] = []
    page: list[Any]
    for key, page in these.items():
        _compare_pages(page, those.get(key, _EMPTY_PAGE), found)
    for key, page in those.items():
        if key not in these:
            _compare_pages(_EMPTY_PAGE, page, found)
    return found


@cfunc
def _compare_pages(this: list[Any], that: list[Any], found: list[Any]) -> None:
    if this is not that:
        for place in range(PAGE_SIZE):
            if this[place] is not that[place]:
                found.append((this[place], that[place]))


@cfunc
def _same_parts(these: dict[Any, Any], those: dict[Any, Any]) -> bool:
    if these is those:
        return True
    if len(these) != len(those):
        return False
    for kind, part in these.items():  # noqa: SIM110 - a generator would be no C loop
        if kind not in those or those[kind] is not part:
            return False
    return True
