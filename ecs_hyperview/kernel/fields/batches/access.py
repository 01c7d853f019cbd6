"""What the loops share: quick ways to a component's fields and to an entity's components."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.schema import SCHEMAS
from ecs_hyperview.kernel.fields.store import Store


def _make_fields(kind: type, names: str) -> NumberFields:
    schema, listed = SCHEMAS.get(kind), tuple(names.split())
    known = schema is not None and set(listed) <= set(schema.names)
    return NumberFields(kind, listed, schema if known else None)


fields_named: Callable[[type, str], NumberFields] = lru_cache(maxsize=1024)(_make_fields)
"""Some fields of a class, by their names with spaces between."""


@cfunc
def components_of(world: Store, entity: Any) -> dict[type, Any] | None:
    """An entity's components, or None if it is not alive."""
    return world._fresh().parts.get(entity)  # noqa: SLF001


@cfunc
def has_lost(world: Store, fields: NumberFields, part: object, column: int) -> bool:
    """Whether a field names an entity, and that has been despawned."""
    if fields.holds(part, column, None):
        return False
    entity = fields.get(part, column)
    return entity is not None and components_of(world, entity) is None
