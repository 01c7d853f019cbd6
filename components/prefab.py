"""Which prefab an entity was made from."""

from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.rules import component


@component
@dataclass(slots=True)
class FromPrefab:
    """Marks what a prefab has spawned, so that a change to its file can reach the entity."""

    name: str
    """The prefab."""
    _: KW_ONLY
    file: str
    """As it was given to `load_prefabs`."""
    child: tuple[str, ...] = ()
    """For one of the prefab's children, the names that lead down to it."""
