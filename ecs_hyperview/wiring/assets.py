"""What this part adds to a Scene and to the public names."""

from ecs_hyperview.assets.audio import Audio
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.sheet import Sheet
from ecs_hyperview.core.world import World

__all__ = ["Assets", "Audio", "Sheet"]


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    scene.add_resource(Audio(scene.resource(Assets)))


class Facet(World):
    """This part's Scene methods."""

    @property
    def audio(self) -> Audio:
        """The scene's sound effects and music."""
        return self.resource(Audio)
