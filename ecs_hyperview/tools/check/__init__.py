"""`hyperview check`: finds why a game would not save, rewind or play online.

The game is played several times on one recording of input. A suspect call is blamed only if
falsifying its result changes the state, so one that serves drawing or sound raises no alarm.
"""

from ecs_hyperview.tools.check.checker import DEFAULT_STEPS, check

__all__ = ["DEFAULT_STEPS", "check"]
