"""Riding on another entity."""

from dataclasses import KW_ONLY, dataclass

from ecs_hyperview.components.rules import Entity, Finite, component


@component
@dataclass(slots=True)
class Parent:
    """Keeps a Gob at a fixed place on another."""

    entity: Entity
    _: KW_ONLY
    x: Finite = 0.0
    y: Finite = 0.0
    angle: Finite = 0.0
