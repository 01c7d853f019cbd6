"""Finding a plugin by name."""

from collections.abc import Callable
from typing import Any

ENTRY_POINT_GROUP = "ecs_hyperview.plugins"

Plugin = Callable[[Any], object]
"""A function of the world that adds systems, resources and handlers to it."""


def find_plugin(name: str) -> Plugin:
    """Loads the plugin that an installed package offers under this name."""
    from importlib.metadata import entry_points  # Slow to import, and seldom needed.

    offered = entry_points(group=ENTRY_POINT_GROUP)
    if name not in offered.names:
        installed = ", ".join(sorted(offered.names)) or "none"
        raise LookupError(
            f"no plugin named {name!r} in the entry-point group {ENTRY_POINT_GROUP} "
            f"(installed: {installed})"
        )
    plugin: Plugin = offered[name].load()
    return plugin
