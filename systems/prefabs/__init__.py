"""Entities that are described in TOML files.

`inheritance` merges a file's tables, `templates` checks them against the classes that they name,
and `library` spawns from the result.
"""

from ecs_hyperview.systems.prefabs.library import (
    Prefabs,
    install,
    load_prefabs,
    prefabs_of,
    reload_prefabs,
)

__all__ = ["Prefabs", "install", "load_prefabs", "prefabs_of", "reload_prefabs"]
