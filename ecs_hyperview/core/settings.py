"""The settings of a scene, as a resource that systems can read."""

from dataclasses import dataclass, field
from typing import Any

from ecs_hyperview.components.paint import OPAQUE, rgb
from ecs_hyperview.components.rules import NOT_NEGATIVE, POINT, Rule, is_finite

Bounds = tuple[float, float, float, float]

MAX_SIDE = 16_384
"""The longest side of a scene's picture, in pixels."""

_RULES = {
    "size": Rule(
        lambda size: len(size) == 2 and all(v == int(v) and 1 <= v <= MAX_SIDE for v in size),
        f"a width and a height, in whole pixels from 1 to {MAX_SIDE}",
    ),
    "title": Rule(lambda title: isinstance(title, str), "a string"),
    "background": OPAQUE,
    "gravity": POINT,
    "bounds": Rule(
        lambda b: len(b) == 4 and all(map(is_finite, b)) and b[0] < b[2] and b[1] < b[3],
        "(left, top, right, bottom), finite, with left < right and top < bottom",
    ),
    "time_scale": NOT_NEGATIVE,
    "damage_scale": NOT_NEGATIVE,
}


@dataclass(slots=True, kw_only=True)
class Settings:
    """What `Scene(...)` was given. A value out of range is refused as it is written."""

    __rollback__ = ("_pause_holds", "_paused_by_game", "paused")

    size: tuple[int, int] = (800, 600)
    """The picture's width and height, in pixels."""
    title: str = "ecs_hyperview"
    background: tuple[int, int, int] = (0, 0, 0)
    """It may be set to a colour's name, and then holds its numbers."""
    gravity: tuple[float, float] = (0.0, 0.0)
    """In pixels per step squared."""
    bounds: Bounds = (0.0, 0.0, 800.0, 600.0)
    """Left, top, right and bottom of where a Boundary keeps its entity, in pixels."""
    explicit_bounds: bool = False
    """Whether the game gave the bounds. Only then do rigid bodies unload outside them."""
    time_scale: float = 1.0
    """Seconds of game time in one second of real time."""
    real_time_step: bool = True
    """With False, a window takes exactly one step a frame."""
    damage_scale: float = 1.0
    """Hit points lost for each unit of an impact's energy."""
    contact_effect: bool = False
    """Whether each new contact plays a spark."""
    _pause_holds: frozenset[str] = field(default=frozenset(), init=False, repr=False)
    _paused_by_game: bool = field(default=False, init=False, repr=False)
    paused: bool = False
    """Whether a running window has stopped stepping. `hold_pause` keeps it True."""

    @property
    def paused_by_game(self) -> bool:
        """What `paused` was last set to, and will be again when nothing holds the pause."""
        return self._paused_by_game

    def hold_pause(self, reason: str, held: bool = True) -> None:
        """Keeps `paused` True until each reason has been given again with False."""
        self._pause_holds = self._pause_holds | {reason} if held else self._pause_holds - {reason}
        self.paused = self._paused_by_game

    def __setattr__(self, name: str, value: Any) -> None:
        rule = _RULES.get(name)
        if rule is not None and not rule.allows(value):
            raise ValueError(f"the scene's {name} is {value!r}; it must be {rule.wanted}")
        if name in ("size", "background"):
            value = tuple(map(int, rgb(value)))
        elif name in ("gravity", "bounds"):
            value = tuple(map(float, value))
        elif name == "paused":
            self._paused_by_game, value = value, bool(self._pause_holds) or value
        object.__setattr__(self, name, value)
