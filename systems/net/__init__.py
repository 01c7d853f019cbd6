"""Online play."""

from ecs_hyperview.systems.net.relay import Relay

__all__ = ["Relay"]
