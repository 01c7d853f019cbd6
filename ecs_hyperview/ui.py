"""`hv.ui`: the public name of the feature in `systems/ui`."""

from ecs_hyperview.systems.ui import *  # noqa: F403
from ecs_hyperview.systems.ui import __all__ as __all__
