"""Which of a world's resources a save holds, and under what names."""

import dataclasses
from enum import Enum, auto

from ecs_hyperview.core.registry import (
    prefix_of,
)
from ecs_hyperview.core.slips import warn
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.layout import is_transient, layout_of
from ecs_hyperview.saves.names import Names, default_name

PLAY_SETTINGS = (
    *("background", "bounds", "contact_effect", "damage_scale", "explicit_bounds", "gravity"),
)
WINDOW_SETTINGS = ("paused", "real_time_step", "time_scale", "title")
"""Saved, but neither hashed nor rewound: they say how the game is being watched."""


class SaveMode(Enum):
    """How a resource is saved."""

    STATE = auto()
    """Through its `save_state` and `load_state`."""
    FIELDS = auto()
    UNREGISTERED = auto()
    """A game's changeable dataclass: leaving it out would lose the game's state in silence."""
    SKIPPED = auto()


def save_mode(kind: type, names: Names) -> SaveMode:
    if is_transient(kind):
        return SaveMode.SKIPPED
    if hasattr(kind, "save_state") and hasattr(kind, "load_state"):
        return SaveMode.STATE
    layout = None if prefix_of(kind) and not names.name_of(kind) else layout_of(kind)
    if layout is None:
        return SaveMode.SKIPPED
    changeable = dataclasses.is_dataclass(kind) and not layout.is_value
    if names.name_of(kind, auto_name=changeable):
        return SaveMode.FIELDS
    return SaveMode.UNREGISTERED if changeable else SaveMode.SKIPPED


def warn_of_unsaved(world: World, names: Names) -> None:
    """Warns, once for each class, of a game's resource that a save leaves out unasked."""
    for resource in world.resources:
        kind = type(resource)
        meant = prefix_of(kind) or is_transient(kind) or names.name_of(resource)
        if not meant and kind not in names.warned and save_mode(kind, names) is SaveMode.SKIPPED:
            names.warned.add(kind)
            name = kind.__name__
            fix = (
                f"call scene.register({name}), or give its class __transient__ = True"
                if layout_of(kind)
                else "hold it in a class of yours that is registered, or has __transient__ = True"
            )
            warn(f"the resource {name} is not registered, so the save leaves it out; {fix}")


def by_name(world: World, names: Names) -> dict[str, object]:
    """Every resource, saved or not. One that is not registered goes by its class's name."""
    found: dict[str, object] = {}
    for resource in world.resources:
        kind = type(resource)
        has_fields = save_mode(kind, names) is SaveMode.FIELDS
        name = names.name_of(kind) or default_name(kind)
        while name in found or (not has_fields and names.find(name) not in (None, kind)):
            name += "'"
        found[name] = resource
    return dict(sorted(found.items()))
