"""What the loops share: quick ways to a component's fields and to an entity's components."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ecs_hyperview.kernel.common.native import cfunc
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.schema import SCHEMAS
from ecs_hyperview.kernel.fields.store import Store


def _make_fields(kind: type, names: str, stored: bool = True) -> NumberFields:
    schema, listed = SCHEMAS.get(kind), tuple(names.split())
    known = schema is not None and set(listed) <= set(schema.names)
    return NumberFields(kind, listed, schema if known else None, stored)


fields_named: Callable[..., NumberFields] = lru_cache(maxsize=1024)(_make_fields)
"""Some fields of a class, by their names with spaces between, as they are stored."""


@cfunc
def components_of(world: Store, entity: Any) -> dict[type, Any] | None:
    """An entity's components, or None if it is not alive."""
    return world._fresh().parts.get(entity)  # noqa: SLF001
