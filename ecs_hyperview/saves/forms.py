"""Tells the kernel how each class holds its state."""

import dataclasses
import random
from array import array
from collections import deque
from contextlib import suppress
from enum import Enum, Flag
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.schema import SCHEMAS
from ecs_hyperview.kernel.state import mementos
from ecs_hyperview.kernel.state.lazy_bytes import LazyBytes
from ecs_hyperview.kernel.state.mementos import UNSET, ClassForm
from ecs_hyperview.saves.encoding import CONTAINERS
from ecs_hyperview.saves.layout import Layout, default_of, is_open, is_transient, layout_of
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.saves.problems import UnsaveableError
from ecs_hyperview.saves.tagged_values import BLOBS, CODECS, BlobCodec, is_number_array


def form_of(kind: type) -> ClassForm:
    label = default_name(kind)
    form = _plain_form(kind, label)
    if form is None and (layout := layout_of(kind)) and is_open(kind):
        form = _record_form(layout, label)
    if form is None and any("__call__" in vars(base) for base in kind.__mro__):
        form = ClassForm(mementos.ATOM, "function", codec=default_name)
    if form is None and (
        issubclass(kind, World) or (prefix_of(kind) and not hasattr(kind, "save_state"))
    ):
        form = ClassForm(
            mementos.ATOM, label, codec=lambda _: ""
        )  # A handle, with no state of its own.
    form = form or ClassForm(mementos.FOREIGN, label)
    form.omitted = is_transient(kind)
    return form


def rollback_form_of(kind: type) -> ClassForm:
    """As `form_of`, but a class with `__rollback__` holds just the attributes that this names."""
    if names := getattr(kind, "__rollback__", None):
        return ClassForm(mementos.OBJECT, default_name(kind), tuple(names))
    return _plain_form(kind, "") or ClassForm(mementos.ATOM, "")


def _plain_form(kind: type, label: str) -> ClassForm | None:
    if kind in CONTAINERS:
        how: dict[type, int] = {list: mementos.LIST, deque: mementos.LIST, set: mementos.SET}
        return ClassForm(how.get(kind, mementos.DICT), label)
    if kind in (tuple, frozenset):
        return ClassForm(mementos.TUPLE if kind is tuple else mementos.FROZENSET, label)
    if kind is partial:
        return ClassForm(mementos.FROZEN, label, ("func", "args", "keywords"))
    if kind is bytes or issubclass(kind, LazyBytes):
        return ClassForm(mementos.ATOM, "bytes", codec=_as_bytes)
    if issubclass(kind, Enum):
        name = _flag_value if issubclass(kind, Flag) else _member_name
        return ClassForm(mementos.ATOM, label, codec=name)
    if issubclass(kind, np.integer):  # The default width differs between machines.
        return ClassForm(mementos.ATOM, "numpy integer", codec=str)
    if codec := CODECS.get(kind):
        if codec.mutable:
            return ClassForm(mementos.BLOB, codec.tag, codec=BLOBS[codec.tag])
        return ClassForm(mementos.ATOM, codec.tag, codec=lambda value: repr(codec.write(value)))
    return ClassForm(mementos.ATOM, label, codec=repr) if kind in (str, bool, type(None)) else None


def _record_form(layout: Layout, label: str) -> ClassForm:
    kind = layout.kind
    form = ClassForm(mementos.FROZEN if layout.is_value else mementos.OBJECT, label, layout.names)
    if layout.has_dict:
        form.known = layout.left_out.union(layout.names)
    if layout.left_out:
        form.forget = partial(_forget, layout)
    elif kind in SCHEMAS and not layout.has_dict:
        form.noticed = not SCHEMAS[kind].compared
        if counted := getattr(kind, "__counted__", ""):
            form.counted = layout.names.index(counted)
    if prefix_of(kind) and dataclasses.is_dataclass(kind):
        # So that a release which adds a field does not change the hashes in players' replays.
        defaults = {field.name: default_of(field) for field in dataclasses.fields(kind)}
        given = (defaults[name] for name in layout.names)
        form.defaults = [UNSET if it is dataclasses.MISSING else it for it in given]
    return form


def _forget(layout: Layout, instance: object, is_resource: bool) -> None:
    """Drops cached properties, and gives transient fields their defaults unless in a resource."""
    for name in layout.cached:
        vars(instance).pop(name, None)
    if not is_resource:
        for name, value in layout.defaults(dict.fromkeys(layout.names)).items():
            object.__setattr__(instance, name, value)


def _as_bytes(value: Any) -> bytes:
    with suppress(UnsaveableError):
        return bytes(value)
    return b""


def _member_name(member: Enum) -> str:
    return member.name


def _flag_value(member: Flag) -> str:
    return str(member.value)


def _read_array(values: Any) -> list[Any]:
    return [values.tobytes(), values.dtype, values.shape] if is_number_array(values) else []


def _write_array(target: Any, values: list[Any]) -> None:
    data, dtype, shape = values
    if target.shape != shape:
        target.resize(shape, refcheck=False)
    target[...] = np.frombuffer(data, dtype).reshape(shape)


def _describe_array(values: list[Any]) -> bytes:
    data, dtype, shape = values
    if dtype.kind in "iu" and dtype.itemsize == 4:  # What 32-bit machines make by default.
        dtype, data = np.dtype(f"{dtype.kind}8"), np.frombuffer(data, dtype).astype("<i8").tobytes()
    elif dtype.kind == "f" and (nans := np.isnan(numbers := np.frombuffer(data, dtype))).any():
        data = np.where(nans, dtype.type("nan"), numbers).tobytes()  # Machines sign them variously.
    return f"{dtype.kind}{dtype.itemsize}{shape}".encode() + bytes(data)


def _read_random(source: random.Random) -> list[Any]:
    _, words, spare_gauss = source.getstate()
    return [array("I", words).tobytes(), spare_gauss]


BLOBS |= {
    "$array": BlobCodec(_read_array, _write_array, _describe_array),
    "$bytearray": BlobCodec(
        lambda data: [bytes(data)],
        lambda target, values: target.__setitem__(slice(None), values[0]),
        lambda values: values[0],
    ),
    "$random": BlobCodec(
        _read_random,
        lambda target, values: target.setstate((3, tuple(array("I", values[0])), values[1])),
        lambda values: values[0] + repr(values[1]).encode(),
    ),
}
BLOBS["$portable_random"] = BLOBS["$random"]
