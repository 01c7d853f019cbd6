"""Writes docs/reference.md from the docstrings of the public components and events."""

import ast
import dataclasses
import inspect
import textwrap
from enum import Enum
from itertools import pairwise
from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "reference.md"
PROMISED = set((ROOT / "tests" / "public_api.txt").read_text("utf-8").splitlines())
OPENING = """\
# Reference: components and events

Lengths are pixels, velocities are pixels per step, and angles are radians, clockwise. A step is
1/60 s, and a duration has `seconds` in its name. y points down. A component's first field may be
given by position (for a Gob: `image, x, y`); give the rest by name. A field that is marked "State"
is kept up by the framework, so you need not give it.

For annotations, `hv.Assets`, `hv.Audio`, `hv.Input`, `hv.Camera` and `hv.Query` are the types of
`scene.assets`, `scene.audio`, `scene.input`, `scene.camera` and of what `query` returns.

`scripts/reference.py` writes this page from the source.
"""
EVENT_ENDINGS = ("ed", "Broken")
"""Events are named in the past tense."""


def written_fields(kind: type) -> dict[str, tuple[str, str]]:
    """Each field's default as it is written, and the docstring under it."""
    found = {}
    for base in reversed(kind.__mro__):
        if not base.__module__.startswith(hv.__name__):
            continue
        [definition] = ast.parse(textwrap.dedent(inspect.getsource(base))).body
        assert isinstance(definition, ast.ClassDef)
        for node, after in pairwise([*definition.body, ast.Pass()]):
            if isinstance(node, ast.AnnAssign | ast.Assign):
                target = node.target if isinstance(node, ast.AnnAssign) else node.targets[0]
                text = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
                default = "" if node.value is None else ast.unparse(node.value)
                found[ast.unparse(target)] = (default, " ".join(text.split()).replace("|", "\\|"))
    return found


def is_public(kind: type, field: str) -> bool:
    """Of a class that only the framework makes, just the promised fields are."""
    if kind.__name__ in PROMISED:
        return f"{kind.__name__}.{field}" in PROMISED
    return not field.startswith("_")


def section(kind: type) -> str:
    lines, written = (
        [f"### {kind.__name__}", "", inspect.getdoc(kind) or "", ""],
        written_fields(kind),
    )
    if issubclass(kind, Enum):
        members = [(member.name, written[member.name][1]) for member in kind]
        if not any(text for _, text in members):
            return "\n".join([*lines, ", ".join(f"`{name}`" for name, _ in members), ""])
        lines += ["| Member | Meaning |", "|---|---|"]
        return "\n".join([*lines, *(f"| `{name}` | {text} |" for name, text in members), ""])
    assert dataclasses.is_dataclass(kind)
    fields = [field for field in dataclasses.fields(kind) if is_public(kind, field.name)]
    if not any(written[field.name] != ("", "") for field in fields):
        names = ", ".join(f"`{field.name}`" for field in fields)
        return "\n".join([*lines, f"Fields: {names}.", ""] if fields else lines)
    lines += ["| Field | Default | Meaning |", "|---|---|---|"]
    for field in fields:
        default, text = written[field.name]
        if default.startswith("field(") or (default.isupper() and default not in hv.__all__):
            made = (
                field.default
                if field.default_factory is dataclasses.MISSING
                else field.default_factory()
            )
            default = "" if made is dataclasses.MISSING else repr(made)
        lines.append(f"| `{field.name}` | {default and f'`{default}`'} | {text} |")
    return "\n".join([*lines, ""])


def page() -> str:
    groups: dict[str, list[type]] = {"Components": [], "Events": [], "Choices": [], "Values": []}
    for name in sorted(hv.__all__):
        kind = getattr(hv, name)
        if isinstance(kind, type) and issubclass(kind, Enum):
            groups["Choices"].append(kind)
        elif isinstance(kind, type) and kind in CHECKED and kind is not hv.BodyDefinition:
            groups["Components"].append(kind)
        elif isinstance(kind, type) and dataclasses.is_dataclass(kind):
            groups["Events" if name.endswith(EVENT_ENDINGS) else "Values"].append(kind)
    parts = [OPENING]
    for title, kinds in groups.items():
        links = ", ".join(f"[{kind.__name__}](#{kind.__name__.lower()})" for kind in kinds)
        parts += [f"## {title}\n\n{links}\n", *map(section, kinds)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
