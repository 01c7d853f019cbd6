"""`hv.ui`: the public name of the feature in `systems/ui`, and of the lobby."""

from ecs_hyperview.net import lobby
from ecs_hyperview.systems import ui as _ui
from ecs_hyperview.systems.ui import *  # noqa: F403

__all__ = ["lobby"]
__all__ += _ui.__all__
