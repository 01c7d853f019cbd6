"""Pins the public names. A line of public_api.txt may gain optional arguments, but never goes."""

import dataclasses
import inspect
import re
import runpy
from enum import Enum
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview import testing
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.saves.layout import is_ours

ROOT = Path(__file__).resolve().parents[1]
PINNED = set((ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines())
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
            if inspect.isfunction(thing) or inspect.ismethod(thing)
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
    for name in hv.ui.__all__:
        lines += describe(f"ui.{name}", getattr(hv.ui, name))
    lines += [f"plugins.{name}" for name in hv.plugins.__all__]
    with hv.Scene() as scene:
        reached = [scene.stack, scene.bodies, scene.overlay, scene.table(hv.Gob)]
    return lines + [line for it in reached for line in describe(type(it).__name__, type(it))]


def test_every_pinned_signature_still_holds():
    assert sorted(PINNED.difference(surface())) == []


def test_every_export_and_every_member_of_a_scene_is_pinned():
    promised = [
        line
        for line in surface()
        if re.match(r"(Scene\.|World\.|testing\.|plugins\.|ui\.)?\w+(\(|$)", line)
    ]
    assert [line for line in promised if line not in PINNED] == []


def test_only_the_first_field_of_a_component_is_positional():
    for kind in filter(is_ours, CHECKED):
        positional = [f.name for f in dataclasses.fields(kind) if f.init and not f.kw_only]
        assert len(positional) <= 1 or positional == ["image", "x", "y"], kind


def test_every_public_name_is_in_the_docs():
    docs = " ".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    members = [name for name in dir(hv.Scene) if not name.startswith("_")]
    names = [*hv.__all__, *hv.ui.__all__, *members]
    assert [name for name in names if not re.search(rf"\b{name}\b", docs)] == []


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run scripts/reference.py"
