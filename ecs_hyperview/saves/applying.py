"""Puts a save that has been read into its world: all of it, or none."""

from contextlib import suppress
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.layout import UNSET, layout_of
from ecs_hyperview.saves.migrations import copy_containers
from ecs_hyperview.saves.patching import overwrite, patch
from ecs_hyperview.saves.pictures import with_pictures
from ecs_hyperview.saves.problems import at
from ecs_hyperview.saves.reading import Saved, moved_in
from ecs_hyperview.saves.resources import give_state


def apply(world: World, saved: Saved) -> None:
    """Raises Fault, with the world as it was, if a resource refuses its state."""
    assets = world.resource(Assets)
    states = sorted(saved.states, key=lambda pair: bool(prefix_of(type(pair[0]))))
    undo = [_state_of(resource) for resource, _ in states]
    with with_pictures(assets, saved.pictures), moved_in(saved.homes, for_good=True):
        _load_states(states, undo)
    for name, image in saved.pictures.items():
        assets.add(name, image)
    for resource, values in saved.fields:
        overwrite(resource, values)
    for kind in saved.dropped:
        world.remove_resource(kind)
    for resource in saved.added:
        world.add_resource(resource)
    for name, value in saved.settings.items():
        setattr(world.resource(Settings), name, value)
    patch(world, saved.entities, saved.instances, saved.shared, saved.next_entity)
    world.steps = saved.steps
    world.random.setstate(saved.random.getstate())


def copy_state(source: Any, target: Any) -> None:
    """Makes one resource as another of its class is."""
    if hasattr(source, "save_state") and hasattr(source, "load_state"):
        target.load_state(source.save_state())
    elif layout := layout_of(type(source)):
        fields = {name: getattr(source, name, UNSET) for name in layout.names}
        overwrite(target, fields | layout.extras(source))


def _state_of(resource: Any) -> Any:
    with suppress(Exception):  # A scene that has gone wrong must still be able to load.
        return copy_containers(resource.save_state())
    return UNSET


def _load_states(states: list[tuple[Any, Any]], undo: list[Any]) -> None:
    """The one part that can fail, so it comes first, and is undone if it does."""
    begun = 0
    try:
        for resource, state in states:
            begun += 1
            with at(f"resource {type(resource).__name__}"):
                give_state(resource, state)
    except BaseException:
        for (resource, _), before in zip(states[:begun], undo, strict=False):
            if before is not UNSET:
                with suppress(Exception):
                    resource.load_state(before)
        raise
