"""Hashes of 64 bits that depend on values alone, so are equal on every machine."""

from hashlib import sha256
from typing import Any, final

import numpy as np

from ecs_hyperview.kernel.common.native import (
    Bits,
    Doubles,
    Masks,
    cclass,
    cfunc,
    doubles_of,
    masks_of,
)
from ecs_hyperview.kernel.common.splitmix import ALL_BITS, GOLDEN_GAMMA, scramble
from ecs_hyperview.kernel.state.mementos import (
    APART,
    ATOM,
    BLOB,
    FROZEN,
    FROZENSET,
    OBJECT,
    SET,
    UNSET,
    ClassForm,
    Memento,
    remember,
)
from ecs_hyperview.kernel.state.scanning import MAX_DEPTH, Constant, Scanner, is_short, items_in

SMALL_INT = 2**62
CACHED_CHARACTERS = 2**24
NONE_TAG, FALSE_TAG, TRUE_TAG, INT_TAG, FLOAT_TAG, NAN_TAG, UNSET_TAG, CYCLE_TAG = range(1, 9)


@cfunc
def mix(first: Bits, second: Bits) -> Bits:
    return scramble((scramble((first + GOLDEN_GAMMA) & ALL_BITS) + second) & ALL_BITS)


@final
@cclass
class HeapNode:
    """A mutable or closed object that the state holds."""

    subject: Any
    memento: Memento | None
    """None for one that is only referred to."""
    children: list[Any]
    label: str
    """What stands in a hash for one that is only referred to."""
    refused: bool
    """Whether it is closed and has no name, so that nothing could bring its state back."""
    walk: int
    """The latest walk that reached it."""
    cursor: int
    hashed_in: int
    digest: Bits
    inputs: Bits
    """A hash of the children's digests when `digest` was made, or 0 if the memento is newer."""


@final
@cclass
class Hasher:
    nodes: dict[int, Any]
    """By the `id` of their subjects."""
    walk: int
    """A node's digest counts only if it was hashed in this walk. Any other closes a cycle."""
    _scanner: Scanner
    _texts: dict[Any, int]
    _characters: int
    _word: Any
    _as_float: Doubles
    _as_bits: Masks

    def __init__(self, scanner: Scanner) -> None:
        self._scanner, self.nodes, self.walk = scanner, {}, 0
        self._texts, self._characters, self._word = {}, 0, np.zeros(1)
        self._as_float, self._as_bits = doubles_of(self._word), masks_of(self._word.view(np.uint64))

    @cfunc
    def of_value(self, value: Any, depth: int) -> Bits:
        kind = type(value)
        if kind is float:
            number: float = value
            self._as_float[0] = number
            return mix(FLOAT_TAG, self._as_bits[0]) if number == number else NAN_TAG
        if kind is int and -SMALL_INT < value < SMALL_INT:
            whole: int = value
            shifted: Bits = whole + SMALL_INT
            return mix(INT_TAG, shifted)
        if kind is str:
            return self.of_text(value)
        if kind is bool:
            return TRUE_TAG if value is True else FALSE_TAG
        if value is None:
            return NONE_TAG
        if value is UNSET:
            return UNSET_TAG
        form: ClassForm = self._scanner.form_of(value)
        if form.how == ATOM:
            return mix(self.of_text(form.label), self.of_text(form.codec(value)))
        if form.how >= OBJECT:
            node: HeapNode | None = self.nodes.get(id(value))
            return node.digest if node is not None and node.hashed_in == self.walk else CYCLE_TAG
        if depth > MAX_DEPTH:
            return CYCLE_TAG
        constant: Constant | None = None
        if kind is not tuple or not is_short(value):
            constant = self._scanner.constants.get(id(value))
        if constant is not None and constant.digest != 0:
            return constant.digest
        digest: Bits = self.of_items(form, items_in(value, form), depth + 1)
        if constant is not None:
            constant.digest = digest
        return digest

    @cfunc
    def of_items(self, form: ClassForm, items: list[Any], depth: int) -> Bits:
        digest: Bits = self._salt(form, 0)
        total: Bits = 0
        count: int = len(form.names)
        if form.how == BLOB:
            return mix(digest, _of_bytes(form.codec.describe(items)))
        if form.how == SET or form.how == FROZENSET:
            for item in items:
                total = (total + mix(digest, self.of_value(item, depth))) & ALL_BITS
            return mix(digest, total)
        if form.how == OBJECT or form.how == FROZEN:
            total = self.of_fields(form, items, depth)
        for place in range(count, len(items)):
            digest = mix(digest, self.of_value(items[place], depth))
        return mix(digest, total)

    @cfunc
    def of_fields(self, form: ClassForm, items: list[Any], depth: int) -> Bits:
        """The sum of the terms of a record's fields, but for one that is APART."""
        total: Bits = 0
        for place in range(len(form.names)):
            if items[place] is not APART:
                total = (total + self._term(form, place, items[place], depth)) & ALL_BITS
        return total

    @cfunc
    def of_counting(self, form: ClassForm, subject: Any, others: Bits) -> Bits:
        """The digest of a record, from `of_fields` and the present value of its field APART."""
        value = getattr(subject, form.names[form.counted], UNSET)
        total: Bits = (others + self._term(form, form.counted, value, 0)) & ALL_BITS
        return mix(self._salt(form, 0), total)

    @cfunc
    def _term(self, form: ClassForm, place: int, item: Any, depth: int) -> Bits:
        """0 for a field that has its default."""
        if item is form.defaults[place]:
            return 0
        digest: Bits = self.of_value(item, depth)
        if digest == self._salt(form, 1 + len(form.names) + place):
            return 0
        return mix(self._salt(form, 1 + place), digest)

    @cfunc
    def _salt(self, form: ClassForm, place: int) -> Bits:
        if form.salts is None:
            form.salts = self._salts(form)
        salts: list[int] = form.salts
        return salts[place]

    @cfunc
    def of_text(self, text: Any) -> Bits:
        known = self._texts.get(text)
        if known is None:
            self._characters += len(text) + 1000
            if self._characters > CACHED_CHARACTERS:
                self._texts, self._characters = {}, 0
            data = text.encode("utf-8", "surrogatepass") if type(text) is str else text
            known = self._texts[text] = _of_bytes(data)
        return known

    @cfunc
    def _salts(self, form: ClassForm) -> list[int]:
        """The digests of its label, of each field's name, and of each field's default or 0."""
        salts: list[int] = [self.of_text(name) for name in (form.label, *form.names)]
        for default in form.defaults:
            links: list[Any] = []
            self._scanner.scan(default, links, 0)
            if default is UNSET:
                salts.append(0)
            elif not links:
                salts.append(self.of_value(default, 0))
            elif type(default) in (list, dict, set) and not default:
                empty: Memento = remember(default, self._scanner.form_of(default))
                salts.append(self.of_items(empty.form, empty.values, 0))
            else:
                salts.append(0)
        return salts


@cfunc
def _of_bytes(data: Any) -> Bits:
    return int.from_bytes(sha256(data).digest()[:8], "little")
