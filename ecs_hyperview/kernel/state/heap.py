"""The mutable objects that some roots lead to. Each is compared, and read only if it changed."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc
from ecs_hyperview.kernel.state.hasher import CYCLE_TAG, Hasher, HeapNode, mix
from ecs_hyperview.kernel.state.mementos import BLOB, FOREIGN, ClassForm, Memento, remember
from ecs_hyperview.kernel.state.scanning import Scanner

MEMENTO_BYTES = 150
VALUE_BYTES = 16


@final
@cclass
class Heap:
    scanner: Scanner
    hasher: Hasher
    refused: bool
    """Whether the latest walk met a closed object that has no name."""
    grown: int
    """Rises by about the bytes of each new memento."""
    _references: dict[int, str]
    _order: list[Any]
    """The nodes of the latest walk, each after those that it holds."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner, self.hasher = scanner, Hasher(scanner)
        self.refused, self.grown, self._references, self._order = False, 0, {}, []

    def refer_to(self, references: dict[int, str]) -> None:
        """Names, by `id`, the objects that a walk does not enter."""
        if references != self._references:
            self._references, self.hasher.nodes, self._order = references, {}, []

    def walk(self, roots: list[Any]) -> list[Any]:
        """Returns a Memento of every mutable object that the roots are or hold."""
        links: list[Any] = []
        for root in roots:
            self.scanner.scan(root, links, 0)
        self.hasher.walk += 1
        self.refused = False
        walk: int = self.hasher.walk
        order: list[Any] = []
        mementos: list[Any] = []
        stack: list[Any] = []
        node: HeapNode
        child: HeapNode
        for link in links:
            node = self._node(link)
            if node.walk != walk:
                self._enter(node, stack)
            while stack:
                node = stack[len(stack) - 1]
                if node.cursor < len(node.children):
                    child = node.children[node.cursor]
                    node.cursor += 1
                    if child.walk != walk:
                        self._enter(child, stack)
                else:
                    order.append(stack.pop())
                    if node.memento is not None:
                        mementos.append(node.memento)
        for node in self._order:
            if node.walk != walk:
                self.hasher.nodes.pop(id(node.subject), None)
        self._order = order
        return mementos

    def hash_nodes(self) -> None:
        """Brings the digests up to date with the latest walk."""
        walk: int = self.hasher.walk
        node: HeapNode
        child: HeapNode
        for node in self._order:
            inputs: Bits = 1
            for child in node.children:
                inputs = mix(inputs, child.digest if child.hashed_in == walk else CYCLE_TAG)
            if inputs != node.inputs:
                if node.memento is None:
                    node.digest = self.hasher.of_text(node.label)
                else:
                    node.digest = self.hasher.of_items(node.memento.form, node.memento.values, 0)
            node.inputs, node.hashed_in = inputs, walk

    def digest(self, value: Any) -> int:
        """The hash of a value, all of whose mutable objects `hash_nodes` has dealt with."""
        digest: Any = self.hasher.of_value(value, 0)
        return digest  # type: ignore[no-any-return]

    @cfunc
    def read(self, subject: Any, form: ClassForm) -> Memento:
        memento: Memento = remember(subject, form)
        self.grown += MEMENTO_BYTES + VALUE_BYTES * len(memento.values)
        if form.how == BLOB and memento.values:
            self.grown += len(memento.values[0])
        return memento

    @cfunc
    def _node(self, subject: Any) -> HeapNode:
        key = id(subject)
        node: HeapNode | None = self.hasher.nodes.get(key)
        if node is None:
            node = self.hasher.nodes[key] = HeapNode.__new__(HeapNode)
            node.subject, node.memento, node.children, node.refused = subject, None, [], False
            node.walk, node.hashed_in, node.inputs, node.digest = 0, 0, 0, 0
            node.label = self._references.get(key, "")
        return node

    @cfunc
    def _enter(self, node: HeapNode, stack: list[Any]) -> None:
        if not node.label and (node.memento is None or node.memento.differs()):
            form: ClassForm = self.scanner.form_of(node.subject)
            memento: Memento | None = None
            if form.how != FOREIGN:
                memento = self.read(node.subject, form)
            if memento is None or (form.how == BLOB and not memento.values):
                node.label, node.refused = form.label, True
            else:
                if node.memento is None or not memento.has_links_of(node.memento):
                    node.children = [self._node(link) for link in self.scanner.links_of(memento)]
                node.memento, node.inputs = memento, 0
        self.refused = self.refused or node.refused
        node.walk, node.cursor = self.hasher.walk, 0
        stack.append(node)
