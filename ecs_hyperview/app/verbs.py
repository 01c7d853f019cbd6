"""The methods and attributes that features.py gives a Scene."""

from typing import Any

from ecs_hyperview.core.world import World
from ecs_hyperview.features import FEATURES, fetch


class Verbs(World):
    """A World with the features' functions as its methods, and their resources as attributes."""


class _Unloaded:
    """Stands for a member of Verbs until its first use, then puts the real one in its place."""

    def __init__(self, module: str, name: str, attribute: str) -> None:
        self._module, self._name, self._attribute = module, name, attribute

    def __get__(self, scene: World | None, owner: type | None = None) -> Any:
        found = fetch(self._module, self._name)
        member = _resource_property(found) if isinstance(found, type) else found
        setattr(Verbs, self._attribute, member)
        return member.__get__(scene, owner)


def _resource_property(kind: type) -> property:
    return property(lambda scene: scene.resource(kind), doc=kind.__doc__)


for _it in FEATURES:
    for _verb in _it.verbs.split():
        setattr(Verbs, _verb, _Unloaded(_it.module, _verb, _verb))
    if _attribute := _it.resource.lower():
        setattr(Verbs, _attribute, _Unloaded(_it.module, _it.resource, _attribute))
