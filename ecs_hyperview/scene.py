"""A World with the standard systems."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any, Generic, Self, TypeVar, TypeVarTuple, Unpack, overload

from PIL import Image
from shapely.geometry.base import BaseGeometry

from ecs_hyperview import plugins
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.animation import Animation
from ecs_hyperview.components.contact import Collided, Collision, RayHit
from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.outline import ALL
from ecs_hyperview.components.paint import Opaque, Paint
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.styles import BarStyle, EmitterStyle, TextStyle
from ecs_hyperview.components.timer import Ease, Tween
from ecs_hyperview.core.plugins import Plugin
from ecs_hyperview.core.settings import Bounds, Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.play import game_files
from ecs_hyperview.play.inheritance import PARENT, Inheritance
from ecs_hyperview.play.launch import choose_seed, current_launch
from ecs_hyperview.play.running import run
from ecs_hyperview.play.stack import SceneStack
from ecs_hyperview.saves import api as saves
from ecs_hyperview.saves.migrations import Migration, Migrations
from ecs_hyperview.systems import explode, picking, spatial, spline
from ecs_hyperview.systems.animation import animate
from ecs_hyperview.systems.audio import Audio
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.collision import Contacts, on_collision
from ecs_hyperview.systems.effects import play_effect
from ecs_hyperview.systems.input import Input, spawn_button
from ecs_hyperview.systems.labels import spawn_bar, spawn_label
from ecs_hyperview.systems.levels import Level, Spawn, load_map
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.particles import Particles
from ecs_hyperview.systems.physics import Forces
from ecs_hyperview.systems.render import screenshot
from ecs_hyperview.systems.rigid import Bodies
from ecs_hyperview.systems.timers import start_timer
from ecs_hyperview.systems.tweens import aim

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_F = TypeVar("_F", bound=Callable[..., object])
_Tweened = float | tuple[float, ...] | str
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


class _ColorSetting(_Setting[tuple[int, int, int]]):
    """It takes a colour's name too, and gives numbers."""

    def __set__(self, scene: "Scene", value: Opaque) -> None:
        setattr(scene.resource(Settings), self._name, value)


class Scene(World):
    """A World with the standard systems, pictures and a window.

    With no `size`, `title` or `assets`, it takes them from the stack that it joins. On its own it
    is 800 by 600, and looks for files beside the game's script.
    """

    title = _Setting[str]()
    background = _ColorSetting()
    gravity = _Setting[Point]()
    bounds = _Setting[Bounds]()
    time_scale = _Setting[float]()
    real_time_step = _Setting[bool]()
    damage_scale = _Setting[float]()
    contact_effect = _Setting[bool]()
    paused = _Setting[bool]()

    def __init__(
        self,
        size: tuple[int, int] | None = None,
        *,
        assets: str | PathLike[str] | None = None,
        title: str | None = None,
        background: tuple[int, int, int] | str = (0, 0, 0),
        gravity: Point = (0, 0),
        bounds: Bounds | None = None,
        seed: int = 0,
        time_scale: float = 1.0,
        real_time_step: bool = True,
        damage_scale: float = 1.0,
        contact_effect: bool = False,
    ) -> None:
        settings = Settings(
            background=background,  # type: ignore[arg-type]  # It turns a name into numbers.
            gravity=gravity,
            explicit_bounds=bounds is not None,
            time_scale=time_scale,
            real_time_step=real_time_step,
            damage_scale=damage_scale,
            contact_effect=contact_effect,
        )
        settings.size = settings.size if size is None else size
        settings.title = settings.title if title is None else title
        settings.bounds = (0, 0, *settings.size) if bounds is None else bounds
        super().__init__(choose_seed(seed))
        self.add_resource(settings)
        self.add_resource(Assets("." if assets is None else assets))
        self._inheritance = Inheritance(
            self, size=size is None, title=title is None, assets=assets is None
        )
        if parent := PARENT.get():
            self._inheritance.take(self, parent)
        for name in plugins.__all__:
            self.use(getattr(plugins, name))
        self.add_resource(SceneStack(self, self._inheritance))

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

    def raycast(self, start: Point, end: Point, mask: int = ALL) -> RayHit | None:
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

    @overload
    def on_collision(
        self, a: type, b: type, *, every: float | None = None
    ) -> Callable[[_CollisionHandler], _CollisionHandler]: ...
    @overload
    def on_collision(
        self, a: type, b: type, handler: _CollisionHandler, *, every: float | None = None
    ) -> _CollisionHandler: ...
    def on_collision(
        self, a: type, b: type, handler: Any = None, *, every: float | None = None
    ) -> Any:
        """Calls a handler when an entity that has `a` begins to touch one that has `b`, and again
        each `every` seconds while it does. Works as a decorator."""
        if handler is None:
            return lambda function: on_collision(self, a, b, function, every)
        return on_collision(self, a, b, handler, every)

    def apply_force(self, fx: float, fy: float, flags: int = ALL) -> None:
        """Pushes each body that is UnderForce and has one of these flags, for one step."""
        self.resource(Forces).apply(fx, fy, flags)

    def push(self, entity: int, ix: float, iy: float, at: Point | None = None) -> None:
        """Gives a body an impulse. A rigid body takes it at the scene point `at`, and may turn."""
        self.resource(Forces).push(entity, ix, iy, at)

    # Picking

    def contains(self, entity: int, x: float, y: float) -> bool:
        """Whether a point of the scene is on the entity: its outline, its pixels or its box."""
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

    # Paths and animation

    def set_velocity(self, entity: int, vx: float, vy: float) -> None:
        """Sets a body's velocity. If it follows a Spline, physics takes it over at once."""
        spline.set_velocity(self, entity, vx, vy)

    def resume_spline(self, entity: int) -> None:
        """Jumps back to the Spline's current point, and follows it again."""
        spline.resume(self, entity)

    def path_length(self, entity: int) -> float:
        """The arc length of the entity's Spline, in pixels."""
        return spline.path_length(self, entity)

    def path_point(self, entity: int, distance: float) -> tuple[float, float]:
        """The point of the entity's Spline at a distance along it, or the nearer end."""
        return spline.path_point(self, entity, distance)

    def animate(
        self,
        entity: int,
        animation: Animation,
        *,
        restart: bool = False,
        speed: float | None = None,
    ) -> None:
        """Starts a copy of an Animation, unless the entity plays those frames and not `restart`."""
        animate(self, entity, animation, restart=restart, speed=speed)

    # Damage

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

    # Timers and tweens

    @overload
    def after(self, seconds: float, *, owner: int | None = None) -> Callable[[_F], _F]: ...
    @overload
    def after(
        self,
        seconds: float,
        callback: Callable[[*_Args], object],
        *args: *_Args,
        owner: int | None = None,
    ) -> int: ...
    def after(
        self, seconds: float, callback: Any = None, *args: *_Args, owner: int | None = None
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
        callback: Callable[[*_Args], object],
        *args: *_Args,
        owner: int | None = None,
        times: int | None = None,
    ) -> int: ...
    def every(  # type: ignore[misc]
        self,
        seconds: float,
        callback: Any = None,
        *args: *_Args,
        owner: int | None = None,
        times: int | None = None,
    ) -> Any:
        """Like `after`, but calls again each time that `seconds` have passed."""
        return start_timer(
            self, seconds, callback, args=args, owner=owner, times=times, period_seconds=seconds
        )

    def tween(
        self,
        entity: object,
        seconds: float,
        *,
        of: type = Gob,
        ease: Ease = Ease.LINEAR,
        delay_seconds: float = 0.0,
        times: int | None = 1,
        yoyo: bool = False,
        then: Callable[[], object] | None = None,
        start: Mapping[str, _Tweened] | None = None,
        **end: _Tweened,
    ) -> int:
        """Eases fields of an entity's component, or of a resource. Despawn the result to cancel.

        `start` gives the values at which some of the fields begin.
        """
        target, resource = aim(self, entity)
        if start is not None and not isinstance(start, Mapping):
            raise TypeError(
                f"a tween's start is {start!r}; it must be a dict, such as {{'x': 0}}. "
                "For a field that is called start, spawn an hv.Tween"
            )
        return self.spawn(
            Tween(
                target,
                begin=dict(start) if start else None,
                end=end,
                seconds=seconds,
                of=resource or of.__name__,
                ease=ease,
                delay_seconds=delay_seconds,
                times=times,
                yoyo=yoyo,
                then=then,
            )
        )

    # Rigid bodies

    @property
    def bodies(self) -> Bodies:
        """The scene's rigid bodies."""
        return self.resource(Bodies)

    # Maps

    def load_map(
        self,
        file: str | PathLike[str],
        *,
        spawn: Spawn | None = None,
        solid: str | int | Iterable[str | int] | None = None,
        z: float = -1.0,
        level: str | None = None,
    ) -> Level:
        """Adds a Tiled or LDtk level: its layers, its walls, and what `spawn` makes of objects."""
        return load_map(self, file, spawn, solid, z, level)

    # Drawing

    @property
    def camera(self) -> Camera:
        """Chooses the part of the scene that shows."""
        return self.resource(Camera)

    @property
    def overlay(self) -> Overlay:
        """What F3 shows. Set its `visible` to see it in a screenshot."""
        return self.resource(Overlay)

    def screenshot(self, path: str | PathLike[str] | None = None) -> Image.Image:
        """An RGB image of `size`, window or not. With `path`, it is also written there."""
        return screenshot(self, None if current_launch().playback else path)

    def label(
        self,
        text: str | Callable[[], object],
        x: float,
        y: float,
        *,
        anchor: tuple[float, float] = (0.0, 0.0),
        **style: Unpack[TextStyle],
    ) -> int:
        """Spawns text on the HUD. A function is asked at each frame. `style` is Text's fields."""
        return spawn_label(self, text, Gob(None, x, y, anchor=anchor), {**style})

    def bar(
        self,
        value: float | Callable[[], float],
        x: float,
        y: float,
        *,
        anchor: tuple[float, float] = (0.0, 0.0),
        **style: Unpack[BarStyle],
    ) -> int:
        """Spawns a bar on the HUD. A function is asked at each frame. `style` is Bar's fields."""
        return spawn_bar(self, value, Gob(None, x, y, anchor=anchor), {**style})

    def burst(
        self,
        x: float,
        y: float,
        count: int = 30,
        *,
        hud: bool = False,
        **style: Unpack[EmitterStyle],
    ) -> None:
        """Throws particles from a point, all at once. `style` is Emitter's fields."""
        fields: dict[str, Any] = {**style}
        self.resource(Particles).burst(x, y, count, Emitter(**fields), hud=hud)

    # Sound

    @property
    def audio(self) -> Audio:
        """The scene's sound effects and music."""
        return self.resource(Audio)

    # Input and running

    @property
    def input(self) -> Input:
        """The keyboard, mouse and gamepads, as of this step."""
        return self.resource(Input)

    @overload
    def on_press(self, name: str) -> Callable[[_F], _F]: ...
    @overload
    def on_press(self, name: str, handler: _F) -> _F: ...
    def on_press(self, name: str, handler: Any = None) -> Any:
        """Calls `handler()` when an action or key is pressed, even while paused.

        Works as a decorator. `off(Pressed, handler)` undoes it.
        """
        return self.input.on_press(name, handler)

    def add_button(
        self,
        label: str,
        x: float,
        y: float,
        *,
        action: str | None = None,
        size: tuple[float, float] = (160, 40),
        color: Paint = (70, 110, 190),
    ) -> int:
        """Spawns a Button on the HUD, centred on `x, y`. Its action defaults to its label."""
        return spawn_button(self, label, (x, y), action or label, size, color)

    @property
    def stack(self) -> SceneStack[Self]:
        """The stack of scenes that this one belongs to."""
        return self.resource(SceneStack)

    def run(
        self,
        *,
        steps: int | None = None,
        pilot: Plugin | None = None,
        fullscreen: bool = False,
        tools: bool | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        """Plays in a window until it is closed or `stop` is called.

        With `steps`, takes that many without a window. With no display, plays for five seconds
        of game time and writes a picture. Either way the plugin `pilot` supplies the input.
        `tools` is whether the overlay and time control keys work; by default they do, unless the
        game is frozen. `clock` gives seconds.
        """
        run(self, steps=steps, pilot=pilot, fullscreen=fullscreen, tools=tools, clock=clock)

    def step(self, n: int = 1) -> None:
        """Runs each system once, `n` times over. The top scene of a stack first takes the input."""
        if stack := self.find_resource(SceneStack):
            stack.layers.attend_by_hand(self)
        outer = PARENT.set(self._inheritance)
        try:
            super().step(n)
        finally:
            PARENT.reset(outer)

    def step_paused(self) -> None:
        """Runs the systems that have `while_paused`, as a paused scene does in place of a step."""
        outer = PARENT.set(self._inheritance)
        try:
            super().step_paused()
        finally:
            PARENT.reset(outer)

    def stop(self) -> None:
        """Makes `run` return, once the current step is complete."""
        self.stack.layers.stopped = True

    def advance(self, seconds: float) -> int:
        """Takes the steps that `run` would in a frame of `seconds`, and returns how many."""
        return self.stack.advance(seconds)

    # Saving

    def save(self, path: str | PathLike[str], *, thumbnail: bool = False) -> None:
        """Writes the scene to a JSON file, whole or not at all, with a small picture if asked."""
        saves.save(self, path, game_files.write, self.screenshot() if thumbnail else None)

    def load(self, path: str | PathLike[str]) -> None:
        """Replaces the scene's state with a file's. Systems and handlers stay."""
        saves.load(self, path, game_files.read)

    def snapshot(self) -> bytes:
        """What `save` would write, in a quicker and shorter form."""
        return saves.snapshot(self)

    def restore(self, snapshot: bytes) -> None:
        """Replaces the scene's state with a snapshot's. Systems and handlers stay."""
        saves.restore(self, snapshot)

    def state_hash(self) -> str:
        """A digest of the game's state, equal in any process. Nothing need be registered."""
        return saves.state_hash(self)

    @overload
    def register(self, thing: _T, /, *things: object, **named: object) -> _T: ...
    @overload
    def register(self, /, **named: object) -> None: ...
    def register(self, /, *things: Any, **named: Any) -> Any:
        """Lets a save name these classes and callbacks. Works as a decorator."""
        return saves.register(self, *things, **named)

    @overload
    def add_migration(self, version: int) -> Callable[[Migration], Migration]: ...
    @overload
    def add_migration(self, version: int, migration: Migration) -> Migration: ...
    def add_migration(self, version: int, migration: Migration | None = None) -> Any:
        """Calls `migration(save)` on saves older than this version of the game. A decorator too."""
        return self.resource(Migrations).add(version, migration)
