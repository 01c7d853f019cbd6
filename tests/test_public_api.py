"""Pins the documented names, so that no change to one goes unseen.

Run this file to write public_api.txt anew. A line that goes, or gains anything but an optional
argument, is a break: CHANGELOG.md must give its upgrade step.
"""

import dataclasses
import inspect
import re
import runpy
from enum import Enum
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview import testing
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import (
    prefix_of,
)

ROOT = Path(__file__).resolve().parents[1]
PIN = ROOT / "tests" / "public_api.txt"
HANDED_OUT = (
    "Camera",
    "Level",
    "MapObject",
    "Quads",
    "SaveInfo",
    "Sequence",
    "Settings",
    "Slice",
    "SlotInfo",
    "Tile",
    "Viewpoint",
)
"""Dataclasses that only the framework makes: their fields are promised, not their constructors."""


def signature(function):
    """Names, kinds and defaults, without the annotations, which Pythons print differently."""
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature(
        [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    )
    return re.sub(r" at 0x\w+", "", str(bare))


def is_compiled(thing):
    owner = getattr(thing, "__objclass__", object)
    return callable(thing) and owner.__module__.startswith("ecs_hyperview.kernel")


def attributes(kind):
    """The public attributes that the class's own `__init__` gives an instance."""
    init = vars(kind).get("__init__")
    if dataclasses.is_dataclass(kind) or not inspect.isfunction(init):
        return []
    return re.findall(r"self\.([a-z]\w*)(?:: [^=]+)? = ", inspect.getsource(init))


def describe(name, thing):
    if not isinstance(thing, type):
        return [
            name + signature(thing)
            if inspect.isfunction(thing) or inspect.ismethod(thing) or is_compiled(thing)
            else name
        ]
    if issubclass(thing, Enum):
        return [f"{name}.{member.name}" for member in thing]
    if issubclass(thing, Exception):
        return [f"{name}({', '.join(base.__name__ for base in thing.__bases__)})"]
    if issubclass(thing, hv.System) and thing is not hv.System:
        return [name]
    made_by_users = issubclass(thing, hv.World) or (
        dataclasses.is_dataclass(thing) and name not in HANDED_OUT
    )
    lines = [name + signature(thing) if made_by_users else name]
    fields = (
        {field.name for field in dataclasses.fields(thing)}
        if dataclasses.is_dataclass(thing)
        else ()
    )
    if name in HANDED_OUT:
        lines += [f"{name}.{field}" for field in sorted(fields) if not field.startswith("_")]
    lines += [f"{name}.{attribute}" for attribute in attributes(thing)]
    for member, value in inspect.getmembers(thing):
        inherited = thing is hv.Scene and hasattr(hv.World, member)
        if not (member.startswith("_") or member in fields or inherited):
            lines += describe(f"{name}.{member}", value)
    return lines


def surface():
    lines = [line for name in hv.__all__ for line in describe(name, getattr(hv, name))]
    for name in testing.__all__:
        lines += describe(f"testing.{name}", getattr(testing, name))
    for name in hv.net.__all__:
        lines += describe(f"net.{name}", getattr(hv.net, name))
    for name in hv.ui.__all__:
        lines += describe(f"ui.{name}", getattr(hv.ui, name))
    lines += [f"math.{name}" for name in hv.math.__all__]
    lines += [f"plugins.{name}" for name in hv.plugins.__all__]
    with hv.Scene() as scene:
        reached = [scene.stack, scene.bodies, scene.overlay, scene.table(hv.Gob)]
    return lines + [line for it in reached for line in describe(type(it).__name__, type(it))]


def documented():
    """The lines of `surface` whose last name stands in the manual's code."""
    docs = "\n".join(page.read_text("utf-8") for page in ROOT.glob("docs/**/*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", docs, re.S))))
    return sorted({line for line in surface() if line.split("(")[0].split(".")[-1] in words})


def test_the_documented_names_are_as_pinned():
    pinned = PIN.read_text("utf-8").splitlines()
    assert set(documented()) == set(pinned), "if that is meant, run tests/test_public_api.py"


def test_only_the_first_field_of_a_component_is_positional():
    for kind in filter(prefix_of, CHECKED):
        positional = [f.name for f in dataclasses.fields(kind) if f.init and not f.kw_only]
        assert len(positional) <= 1 or positional == ["image", "x", "y"], kind


def test_every_public_name_is_in_the_docs():
    docs = " ".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    members = [name for name in dir(hv.Scene) if not name.startswith("_")]
    names = [*hv.__all__, *hv.math.__all__, *hv.ui.__all__, *members]
    assert [name for name in names if not re.search(rf"\b{name}\b", docs)] == []


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/reference.py"


if __name__ == "__main__":
    PIN.write_text("".join(f"{line}\n" for line in documented()), "utf-8")
