"""What the loops share: a quick way to a component's fields."""

from collections.abc import Callable
from functools import lru_cache

from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.schema import SCHEMAS


def _make_fields(kind: type, names: str) -> NumberFields:
    schema, listed = SCHEMAS.get(kind), tuple(names.split())
    known = schema is not None and set(listed) <= set(schema.names)
    return NumberFields(kind, listed, schema if known else None, True)


fields_named: Callable[[type, str], NumberFields] = lru_cache(maxsize=1024)(_make_fields)
"""Some fields of a class, by their names with spaces between, as they are stored."""
