"""Which of a world's resources are its state, and under what names."""

from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from operator import is_
from typing import Any

import numpy as np

from ecs_hyperview.core.registry import RESOURCE_NAMES, declaration_of, prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World, present_resources
from ecs_hyperview.saves.layout import UNSET, is_transient, layout_of
from ecs_hyperview.saves.migrations import copy_containers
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
    SKIPPED = auto()


def save_mode(kind: type, names: Names) -> SaveMode:
    if is_transient(kind):
        return SaveMode.SKIPPED
    if hasattr(kind, "save_state") and hasattr(kind, "load_state"):
        return SaveMode.STATE
    return SaveMode.SKIPPED if prefix_of(kind) and not names.name_of(kind) else SaveMode.FIELDS


class ResourceList:
    """The resources that a world has at one time, each by its name in a save."""

    def __init__(self, world: World, names: Names) -> None:
        self.all: dict[str, Any] = {}
        self.with_fields: dict[str, Any] = {}
        self.with_state: dict[str, Any] = {}
        self.references = {id(world): "the scene"} | names.named_objects
        """By `id`, the names of the objects that the state refers to but does not enter."""
        self._world, self._names, self._present = world, names, list(present_resources(world))
        for resource in self._present:
            kind = type(resource)
            mode, name = save_mode(kind, names), RESOURCE_NAMES.get(id(kind)) or names.name_of(kind)
            if not name:
                name = default_name(kind)
                while name in self.all or names.find(name) is not None:
                    name += "'"
                if mode is SaveMode.FIELDS and id(resource) in self.references:
                    mode = SaveMode.SKIPPED
            self.all[name] = resource
            if mode is SaveMode.FIELDS:
                self.with_fields[name] = resource
                self.references.pop(id(resource), None)
            else:
                self.references[id(resource)] = name
                if mode is SaveMode.STATE:
                    self.with_state[name] = resource
        self.with_fields = dict(sorted(self.with_fields.items()))
        # A game's come first, since it is they that may refuse a state.
        order = sorted(self.with_state, key=lambda it: (bool(prefix_of(type(self.all[it]))), it))
        self.with_state = {name: self.all[name] for name in order}
        self.saved = dict(sorted((self.with_fields | self.with_state).items()))
        self.with_fields_ids = set(map(id, self.with_fields.values()))
        self.classes, self._version = names.classes, names.version

    def is_current(self) -> bool:
        present = present_resources(self._world)
        same = len(present) == len(self._present) and all(map(is_, present, self._present))
        return same and self._version == self._names.version


def give_state(resource: Any, state: Any) -> None:
    """Calls `load_state` with a copy, which it may use up or keep."""
    originals: dict[int, tuple[Any, Any]] = {}
    resource.load_state(copy_containers(state, originals=originals))
    if originals and not prefix_of(type(resource)) and (layout := layout_of(type(resource))):
        # What it has kept may be held elsewhere too, so it gets that very object.
        for name in (*layout.names, *layout.extras(resource)):
            copy, original = originals.get(id(getattr(resource, name, None)), (None, None))
            with suppress(ValueError):  # Arrays in them have no truth.
                if copy is not None and copy == original:
                    object.__setattr__(resource, name, original)


@lru_cache(maxsize=256)
def blank_state(kind: type, size: tuple[int, int]) -> Any:
    """The state in which a built-in plugin adds a resource, or UNSET if none does."""
    name = RESOURCE_NAMES.get(id(kind), "")
    declaration = declaration_of(name, lambda _: False) if name.startswith("hv.") else None
    if declaration is None or declaration.plugin is None or not hasattr(kind, "save_state"):
        return UNSET
    with World() as world:
        world.add_resource(Settings(size=size, bounds=(0, 0, *size)))
        world.use(declaration.plugin)
        resource: Any = world.find_resource(kind)
        return UNSET if resource is None else resource.save_state()


def is_empty_and_blank(kind: type, state: Any, size: tuple[int, int]) -> bool:
    """Whether a load would give a resource this very state if the save left it out."""
    if prefix_of(kind) != "hv." or not is_empty(state):
        return False
    blank = blank_state(kind, size)
    return blank is not UNSET and is_empty(blank)


def is_empty(state: Any) -> bool:
    if isinstance(state, dict):
        return all(type(key) is str and is_empty(item) for key, item in state.items())
    if isinstance(state, list | tuple):
        return all(map(is_empty, state))
    return state.size == 0 if isinstance(state, np.ndarray) else not state
