"""Checks a dataclass that states its ranges as a component does, but belongs to no entity."""

import functools
from dataclasses import fields
from typing import Any

from ecs_hyperview.components.rules import Rule, rule_of


def check_record(record: Any) -> None:
    """Raises ValueError, naming the class and the field, if a field is out of range."""
    kind: Any = type(record)
    for name, rule in rules_of(kind).items():
        if not rule.allows(value := getattr(record, name)):
            raise ValueError(f"{kind.__name__}.{name} is {value!r:.80}; it must be {rule.wanted}")


@functools.cache
def rules_of(kind: Any) -> dict[str, Rule]:
    return {field.name: rule for field in fields(kind) if (rule := rule_of(kind, field.type))}
