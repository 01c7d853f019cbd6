"""A World with the standard systems."""

from collections.abc import Callable
from os import PathLike
from typing import Any, Generic, TypeVar

from shapely.geometry.base import BaseGeometry

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.contact import Collided, Collision, RayHit
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.core.settings import Bounds, Settings
from ecs_hyperview.play.launch import choose_seed
from ecs_hyperview.systems import spatial, standard
from ecs_hyperview.systems.contacts import Contacts
from ecs_hyperview.systems.forces import Forces
from ecs_hyperview.systems.outlines import Outlines
from ecs_hyperview.wiring import assets as _assets
from ecs_hyperview.wiring import games, motion, play, render, rigid, saves, tiled

_T = TypeVar("_T")
_Point = tuple[float, float]
_CollisionHandler = Callable[[Collided], object]


class _Setting(Generic[_T]):
    """A Scene attribute that lives in the Settings resource, where systems can read it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, scene: "Scene", owner: Any = None) -> _T:
        value: _T = self if scene is None else getattr(scene.resource(Settings), self._name)
        return value

    def __set__(self, scene: "Scene", value: _T) -> None:
        settings = scene.resource(Settings)
        setattr(settings, self._name, value)
        settings.explicit_bounds |= self._name == "bounds"


class Scene(
    _assets.Facet,
    tiled.Facet,
    render.Facet,
    play.Facet,
    motion.Facet,
    rigid.Facet,
    saves.Facet,
    games.Facet,
):
    """A World with the standard systems, pictures and a window."""

    title = _Setting[str]()
    background = _Setting[tuple[int, int, int]]()
    gravity = _Setting[_Point]()
    bounds = _Setting[Bounds]()
    time_scale = _Setting[float]()
    real_time_step = _Setting[bool]()
    damage_scale = _Setting[float]()
    contact_effect = _Setting[bool]()
    paused = _Setting[bool]()

    def __init__(
        self,
        size: tuple[int, int] = (800, 600),
        *,
        assets: str | PathLike[str] = ".",
        title: str = "ecs_hyperview",
        background: tuple[int, int, int] = (0, 0, 0),
        gravity: _Point = (0, 0),
        bounds: Bounds | None = None,
        seed: int = 0,
        time_scale: float = 1.0,
        real_time_step: bool = True,
        damage_scale: float = 1.0,
        contact_effect: bool = False,
    ) -> None:
        settings = Settings(
            size=size,
            title=title,
            background=background,
            gravity=gravity,
            explicit_bounds=bounds is not None,
            time_scale=time_scale,
            real_time_step=real_time_step,
            damage_scale=damage_scale,
            contact_effect=contact_effect,
        )
        settings.bounds = (0, 0, *settings.size) if bounds is None else bounds
        super().__init__(choose_seed(seed))
        self.add_resource(settings)
        self.add_resource(Assets(assets))
        standard.install(self)
        for part in (_assets, render, play, motion, rigid, tiled, games, saves):
            part.install(self)

    @property
    def size(self) -> tuple[int, int]:
        """The picture's width and height, in pixels."""
        return self.resource(Settings).size

    @property
    def assets(self) -> Assets:
        """The scene's pictures."""
        return self.resource(Assets)

    # Shapes

    def outline(self, entity: int) -> BaseGeometry:
        """The shapely geometry by which the entity collides, in scene coordinates."""
        return self.resource(Outlines).geometry(entity)

    def rect(self, entity: int) -> Bounds:
        """`(left, top, right, bottom)` around the turned sprite."""
        left, top, right, bottom = map(float, self.resource(Outlines).frame(entity).bounds())
        return left, top, right, bottom

    @property
    def outline_compute_count(self) -> int:
        """How many traces have run."""
        return self.assets.trace_count

    def invalidate_outline(self, entity: int) -> None:
        """Reads and traces the entity's image again, after the picture changed."""
        if (image := self.get(entity, Gob).image) is not None:
            self.assets.invalidate(image)

    def raycast(self, start: _Point, end: _Point, mask: int = ALL) -> RayHit | None:
        """The first outline that the line from `start` to `end` runs into, or None."""
        return spatial.raycast(self, start, end, mask)

    def within(self, x: float, y: float, radius: float, mask: int = ALL) -> list[int]:
        """The entities whose outlines come within `radius` of a point, nearest first."""
        return spatial.within(self, x, y, radius, mask)

    def filter(self, flags: int) -> list[int]:
        """The entities whose `Filter.flags` share a bit with `flags`, in id order."""
        return spatial.matching(self, flags)

    # Contacts and forces

    def collision(self, entity: int) -> Collision:
        """Whether the entity touches anything, how many contacts have begun, and the latest."""
        return self.resource(Contacts).of(entity)

    def clear_collision(self, entity: int) -> None:
        """Resets what `collision` reports for the entity."""
        self.resource(Contacts).clear(entity)

    def on_collision(self, a: type, b: type) -> Callable[[_CollisionHandler], _CollisionHandler]:
        """Decorates a handler for when an entity that has `a` begins to touch one that has `b`."""
        return lambda handler: standard.on_collision(self, a, b, handler)

    def apply_force(self, fx: float, fy: float, flags: int = ALL) -> None:
        """Pushes each body that is UnderForce and has one of these flags, for one step."""
        self.resource(Forces).apply(fx, fy, flags)

    def push(self, entity: int, ix: float, iy: float, at: _Point | None = None) -> None:
        """Gives a body an impulse. A rigid body takes it at the scene point `at`, and may turn."""
        self.resource(Forces).push(entity, ix, iy, at)
