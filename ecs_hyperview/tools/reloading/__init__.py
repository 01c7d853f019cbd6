"""`--watch`: takes a game's edited files into the running game. See docs/reloading.md.

The living scenes, functions and classes all stay, since the game's variables hold them. They get
the new code. Then each scene is built afresh, as a *trial* that is never played, and what differs
between that and the build before is carried over to the living scene: a three-way merge.
"""

from ecs_hyperview.tools.reloading.watcher import Watcher

__all__ = ["Watcher"]
