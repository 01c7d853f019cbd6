"""What this part adds to a Scene and to the public names."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from ecs_hyperview.components.animation import Animation, AnimationEnded
from ecs_hyperview.components.boundary import Boundary, BoundaryViolated, Edge
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hit_points import Breakable, Broken, Damaged, Exploded, HitPoints
from ecs_hyperview.components.lifetime import Lifetime
from ecs_hyperview.components.parent import Orbit
from ecs_hyperview.components.pickable import Deselected, Pickable, Picked, Selected
from ecs_hyperview.components.spline import PathEnded
from ecs_hyperview.components.timer import Ease, Timer, Tween
from ecs_hyperview.core.world import World
from ecs_hyperview.systems import explode, paths, picking
from ecs_hyperview.systems.animation import AnimationSystem, animate
from ecs_hyperview.systems.boundary import BoundarySystem
from ecs_hyperview.systems.effects import SparkSystem, play_effect
from ecs_hyperview.systems.explode import ExplodeSystem
from ecs_hyperview.systems.lifetime import LifetimeSystem
from ecs_hyperview.systems.parent import OrbitSystem, ParentSystem
from ecs_hyperview.systems.spline import ArrivalSystem, SplineSystem
from ecs_hyperview.systems.timers import TimerSystem, start_timer
from ecs_hyperview.systems.tweens import TweenSystem

__all__ = [
    "AnimationEnded",
    "AnimationSystem",
    "ArrivalSystem",
    "Boundary",
    "BoundarySystem",
    "BoundaryViolated",
    "Breakable",
    "Broken",
    "Damaged",
    "Deselected",
    "Ease",
    "Edge",
    "ExplodeSystem",
    "Exploded",
    "HitPoints",
    "Lifetime",
    "LifetimeSystem",
    "Orbit",
    "OrbitSystem",
    "ParentSystem",
    "PathEnded",
    "Pickable",
    "Picked",
    "Selected",
    "SparkSystem",
    "SplineSystem",
    "Timer",
    "TimerSystem",
    "Tween",
    "TweenSystem",
]

_F = TypeVar("_F", bound=Callable[..., object])


def install(scene: World) -> None:
    """Adds this part's resources and systems."""
    for system in (
        TimerSystem,
        TweenSystem,
        SplineSystem,
        OrbitSystem,
        ParentSystem,
        ArrivalSystem,
        SparkSystem,
        ExplodeSystem,
        BoundarySystem,
        LifetimeSystem,
        AnimationSystem,
    ):
        scene.add_system(system)


class Facet(World):
    """This part's Scene methods."""

    def contains(self, entity: int, x: float, y: float) -> bool:
        """Whether a point of the scene is on the entity: its polygon, its pixels or its box."""
        return picking.contains(self, entity, x, y)

    def pick(self, x: float, y: float) -> int | None:
        """The topmost visible, enabled Pickable at a point of the scene, or None."""
        return picking.pick(self, x, y)

    def click(self, x: float, y: float) -> int | None:
        """Picks and selects what is at a point, and returns it. A click on nothing deselects."""
        return picking.click(self, x, y)

    def select(self, entity: int | None) -> None:
        """Makes an entity the only selected one. None deselects."""
        picking.select(self, entity)

    @property
    def selected(self) -> int | None:
        """The selected entity, or None."""
        return picking.selection(self)

    def set_velocity(self, entity: int, vx: float, vy: float) -> None:
        """Sets a body's velocity. If it follows a Spline, physics takes it over at once."""
        paths.set_velocity(self, entity, vx, vy)

    def resume_spline(self, entity: int) -> None:
        """Jumps back to the Spline's current point, and follows it again."""
        paths.resume(self, entity)

    def path_length(self, entity: int) -> float:
        """The arc length of the entity's Spline, in pixels."""
        return paths.path_length(self, entity)

    def path_point(self, entity: int, distance: float) -> tuple[float, float]:
        """The point of the entity's Spline at a distance along it, or the nearer end."""
        return paths.path_point(self, entity, distance)

    def animate(self, entity: int, animation: Animation) -> None:
        """Starts a copy of an Animation, unless the entity already plays those frames."""
        animate(self, entity, animation)

    def damage(
        self,
        entity: int,
        amount: float,
        source: int | None = None,
        *,
        at: tuple[float, float] | None = None,
    ) -> None:
        """Takes hit points from an entity. If it breaks, it breaks around the scene point `at`."""
        explode.damage(self, entity, amount, source, at)

    def explosion(self, x: float, y: float, size: float = 64, *, z: float = 0.0) -> int:
        """Plays an explosion `size` pixels across, which harms nothing, and returns its entity."""
        return play_effect(self, "explosion", x, y, size, z)

    @overload
    def after(self, seconds: float, *, owner: int | None = None) -> Callable[[_F], _F]: ...
    @overload
    def after(
        self, seconds: float, callback: Callable[..., object], *args: Any, owner: int | None = None
    ) -> int: ...
    def after(
        self, seconds: float, callback: Any = None, *args: Any, owner: int | None = None
    ) -> Any:
        """Calls `callback(*args)` once, later. To cancel, despawn the result or `owner`."""
        return start_timer(self, seconds, callback, args=args, owner=owner)

    @overload
    def every(
        self, seconds: float, *, owner: int | None = None, times: int | None = None
    ) -> Callable[[_F], _F]: ...
    @overload
    def every(
        self,
        seconds: float,
        callback: Callable[..., object],
        *args: Any,
        owner: int | None = None,
        times: int | None = None,
    ) -> int: ...
    def every(
        self,
        seconds: float,
        callback: Any = None,
        *args: Any,
        owner: int | None = None,
        times: int | None = None,
    ) -> Any:
        """Like `after`, but calls again each time that `seconds` have passed."""
        return start_timer(
            self, seconds, callback, args=args, owner=owner, times=times, period_seconds=seconds
        )

    def tween(
        self,
        entity: int,
        seconds: float,
        *,
        of: type = Gob,
        ease: Ease = Ease.LINEAR,
        delay_seconds: float = 0.0,
        times: int | None = 1,
        yoyo: bool = False,
        then: Callable[[], object] | None = None,
        **end: float | tuple[float, ...],
    ) -> int:
        """Eases fields of a component to new values. Despawn the entity returned to cancel."""
        return self.spawn(
            Tween(
                entity,
                end=end,
                seconds=seconds,
                of=of.__name__,
                ease=ease,
                delay_seconds=delay_seconds,
                times=times,
                yoyo=yoyo,
                then=then,
            )
        )
