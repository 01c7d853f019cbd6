"""Hit points, explosions and breaking up."""

from ecs_hyperview.systems.explode.system import ExplodeSystem, damage, install

__all__ = ["ExplodeSystem", "damage", "install"]
