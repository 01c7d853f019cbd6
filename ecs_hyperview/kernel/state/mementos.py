"""A memento is what one mutable object held at one time, one level deep."""

from typing import Any, final

from ecs_hyperview.kernel.common.native import Bits, cclass, cfunc

ATOM, TUPLE, FROZENSET, FROZEN, OBJECT, LIST, SET, DICT, BLOB, FOREIGN = range(10)
"""How a class holds its content. Those before OBJECT never change. A FOREIGN one is closed."""

UNSET: Any = object()
"""Stands for a field that has been given no value."""

APART: Any = object()
"""Stands in a memento for a field that counts time, which a capture keeps in a column."""

_set_field = object.__setattr__


@final
@cclass
class ClassForm:
    """How to read, write and hash the instances of one class."""

    how: int
    label: str
    """Its name in a hash."""
    names: tuple[str, ...]
    known: Any
    """The attributes that are no extras, or None if the class keeps no extras."""
    defaults: list[Any]
    """For each field, the value at which a hash leaves it out, or UNSET."""
    forget: Any
    """None, or a function that resets what an instance holds beside its state."""
    codec: Any
    """For a BLOB, its `read`, `write` and `describe`. For an ATOM, a function that gives text."""
    noticed: bool
    """Whether every write to an instance passes the write barrier."""
    counted: int
    """The place of the field that counts time, or -1."""
    omitted: bool
    """Whether its components are no part of the state."""
    salts: Any
    """What a Hasher has worked out from the above."""

    def __init__(
        self, how: int, label: str, names: tuple[str, ...] = (), codec: Any = None
    ) -> None:
        self.how, self.label, self.names, self.codec = how, label, names, codec
        self.defaults = [UNSET] * len(names)
        self.known = self.forget = self.salts = None
        self.noticed, self.omitted, self.counted = False, False, -1


@final
@cclass
class Memento:
    """It never changes, so any number of snapshots may share it."""

    subject: Any
    form: ClassForm
    values: list[Any]
    """The items; keys and values in turn; or the fields, then each extra's name and value."""
    size: int
    """The length of the subject's `__dict__`."""
    digest: Bits
    """0 until it is hashed. Only for one that holds nothing mutable, and without what is APART."""

    def put_into(self, target: Any) -> None:
        """Makes another object of the subject's class hold the same."""
        self.write(target)

    @cfunc
    def differs(self) -> bool:
        """Whether the subject holds other objects now."""
        subject, values = self.subject, self.values
        how: int = self.form.how
        place = 0
        if how == OBJECT:
            for name in self.form.names:
                value = values[place]
                if value is not APART and getattr(subject, name, UNSET) is not value:
                    return True
                place += 1
            while place < len(values):
                if getattr(subject, values[place], UNSET) is not values[place + 1]:
                    return True
                place += 2
            return self.form.known is not None and len(subject.__dict__) != self.size
        if how == BLOB:
            return bool(self.form.codec.read(subject) != values)
        if how == DICT:
            if 2 * len(subject) != len(values):
                return True
            for key, item in subject.items():
                if key is not values[place] or item is not values[place + 1]:
                    return True
                place += 2
            return False
        if len(subject) != len(values):
            return True
        for item in subject:
            if item is not values[place]:
                return True
            place += 1
        return False

    @cfunc
    def has_links_of(self, other: "Memento") -> bool:
        """Whether they differ in floats alone, and so plainly hold the same mutable objects."""
        if len(self.values) != len(other.values):
            return False
        for place in range(len(self.values)):
            this, that = self.values[place], other.values[place]
            if this is not that and not (type(this) is float and type(that) is float):
                return False
        return True

    @cfunc
    def write(self, target: Any) -> None:
        values = self.values
        how: int = self.form.how
        if how == OBJECT:
            self._write_fields(target)
        elif how == BLOB:
            self.form.codec.write(target, values)
        elif type(target) is list:
            target[:] = values
        else:
            target.clear()
            if how == LIST:
                target.extend(values)
            elif how == SET:
                target.update(values)
            else:
                for place in range(0, len(values), 2):
                    target[values[place]] = values[place + 1]

    @cfunc
    def _write_fields(self, target: Any) -> None:
        values = self.values
        place = 0
        if self.form.known is not None:
            for name in _extras(target, self.form):
                del target.__dict__[name]
        for name in self.form.names:
            value = values[place]
            if value is not APART and getattr(target, name, UNSET) is not value:
                if value is not UNSET:
                    _set_field(target, name, value)
                else:
                    object.__delattr__(target, name)
            place += 1
        while place < len(values):
            target.__dict__[values[place]] = values[place + 1]
            place += 2


@cfunc
def remember(subject: Any, form: ClassForm) -> Memento:
    memento: Memento = Memento.__new__(Memento)
    memento.subject, memento.form, memento.size, memento.digest = subject, form, 0, 0
    values: list[Any]
    if form.how == OBJECT:
        values = [getattr(subject, name, UNSET) for name in form.names]
        if form.known is not None:
            memento.size = len(subject.__dict__)
            for name in _extras(subject, form):
                values.append(name)
                values.append(subject.__dict__[name])
    elif form.how == BLOB:
        values = form.codec.read(subject)
    elif form.how == DICT:
        values = []
        for key, item in subject.items():
            values.append(key)
            values.append(item)
    else:
        values = list(subject)
    memento.values = values
    return memento


@cfunc
def _extras(subject: Any, form: ClassForm) -> list[str]:
    """The attributes that are neither fields nor Python's own."""
    known = form.known
    found = [name for name in subject.__dict__ if name not in known and name[:2] != "__"]
    found.sort()
    return found


def put_back(mementos: list[Any], spared: Any = ()) -> list[Any]:
    """Gives each subject what it held, and returns those that had changed.

    Those whose `id` is `spared` keep what they hold beside their state.
    """
    changed: list[Any] = []
    keyed: list[Any] = []
    memento: Memento
    for memento in mementos:
        if memento.differs():
            changed.append(memento.subject)
            if memento.form.how == SET or memento.form.how == DICT:
                keyed.append(memento)
            else:
                memento.write(memento.subject)
        if memento.form.forget is not None:
            memento.form.forget(memento.subject, id(memento.subject) in spared)
    # Last, since a key's hash may depend on its fields.
    for memento in keyed:
        memento.write(memento.subject)
    return changed


def outdated(mementos: list[Any]) -> list[Any]:
    """Those whose subjects have changed since."""
    memento: Memento
    found = []
    for memento in mementos:
        if memento.differs():
            found.append(memento)
    return found
