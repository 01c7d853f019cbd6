"""What the run loop needs of a Scene beyond a World. Scene stands above it, and cannot be named."""

from typing import Protocol, cast

from ecs_hyperview.core.world import World


class Saveable(Protocol):
    def snapshot(self) -> bytes: ...
    def restore(self, snapshot: bytes) -> None: ...
    def state_hash(self) -> str: ...


def saveable(scene: World) -> Saveable:
    return cast(Saveable, scene)
