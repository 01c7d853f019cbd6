"""The size, title and assets that a scene takes from its stack, unless it gave its own."""

from contextvars import ContextVar

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.camera import Camera


class Inheritance:
    """What one scene leaves open, and what it passes on. It does not keep the scene alive."""

    def __init__(self, scene: World, *, size: bool, title: bool, assets: bool) -> None:
        """Each flag says whether the scene takes that from others."""
        self.settings, self.folders = scene.resource(Settings), scene.resource(Assets).folders
        self._takes_size, self._takes_assets = size, assets
        self._taken_title = self.settings.title if title else None

    def take(self, scene: World, parent: "Inheritance") -> None:
        """Fills in what the scene left open, and has not set since."""
        settings, theirs = self.settings, parent.settings
        if settings.title == self._taken_title:
            settings.title = self._taken_title = theirs.title
        if self._takes_assets:
            # The earlier folders stay behind them, since the scene may have found files there.
            self.folders = tuple(dict.fromkeys(parent.folders + self.folders))
            scene.resource(Assets).folders = self.folders
        if self._takes_size and settings.size != theirs.size:
            (width, height), settings.size = settings.size, theirs.size
            if not settings.explicit_bounds:
                settings.bounds = (0, 0, *settings.size)
            camera = scene.find_resource(Camera)
            if camera is not None and (camera.x, camera.y) == (width / 2, height / 2):
                camera.x, camera.y = settings.size[0] / 2, settings.size[1] / 2


PARENT: ContextVar[Inheritance | None] = ContextVar("parent", default=None)
"""That of the scene whose step is under way. A scene made meanwhile takes from it at once, since
it needs its pictures and its size while it is built, before it can join the stack."""
