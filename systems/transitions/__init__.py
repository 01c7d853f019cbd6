"""What is drawn between scenes: transitions, and the dimming under an overlay."""

from ecs_hyperview.systems.transitions.active import ActiveTransition
from ecs_hyperview.systems.transitions.dimming import set_dimmed
from ecs_hyperview.systems.transitions.effects import Draw, Transition, as_transition, fade, wipe

__all__ = ["ActiveTransition", "Draw", "Transition", "as_transition", "fade", "set_dimmed", "wipe"]
