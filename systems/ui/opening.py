"""Putting widgets on the screen, and finding them there."""

from collections.abc import Callable
from typing import Unpack

from ecs_hyperview.components.button import Button
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.picture import box
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.rules import POINT, Point
from ecs_hyperview.components.text import Text
from ecs_hyperview.components.widgets import UiBox, UiMenu, UiNode
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.ui.buttons import THEME_COLOR
from ecs_hyperview.systems.ui.handle import Common, Widget, checked, make, of, spawn_all
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.system import install


def menu(
    world: World,
    /,
    *widgets: Widget,
    anchor: Point = (0.5, 0.5),
    margin: float | None = None,
    panel: bool = True,
    overlay: bool = False,
    pause: bool = False,
    player: int | None = None,
    on_back: Callable[[], object] | None = None,
    **common: Unpack[Common],
) -> Widget:
    """Opens a column of widgets that keys, pads and the mouse work, with the focus on the first.

    It hides earlier menus until it is closed, or dims them if it is an `overlay`. With `pause`,
    the scene is paused meanwhile. `on_back()` is called for Escape and `pad_b`.
    """
    settings = UiMenu(anchor=anchor, margin=margin, overlay=overlay, player=player, on_back=on_back)
    return show(
        world, checked(make("", UiBox(panel=panel), common, widgets), settings), settings, pause
    )


def hud(
    world: World,
    /,
    *widgets: Widget,
    anchor: Point = (0.0, 0.0),
    margin: float | None = None,
    panel: bool = False,
    **common: Unpack[Common],
) -> Widget:
    """Shows a column of widgets during play. It takes clicks, and leaves the game its keys."""
    settings = UiMenu(anchor=anchor, margin=margin, modal=False)
    if POINT.allows(anchor) and anchor[0] != 0.5:
        common.setdefault("align", "left" if anchor[0] < 0.5 else "right")
    return show(
        world, checked(make("", UiBox(panel=panel), common, widgets), settings), settings, False
    )


def add_button(
    world: World,
    label: TextLike,
    x: float,
    y: float,
    *,
    action: str | None = None,
    size: tuple[float, float] = (160, 40),
    color: Paint = THEME_COLOR,
) -> int:
    """Spawns a Button on the HUD, centred on `x, y`. Its action defaults to its label."""
    world.use(install)
    text = Text(label, size=max(1, round(size[1] / 2)))
    return world.spawn(
        Gob(box(*size, color=color), x, y), text, Hud(), Button(action or str(label))
    )


def show(world: World, root: Widget, settings: UiMenu, pause: bool) -> Widget:
    if not isinstance(world, World):
        raise TypeError(f"a menu takes the scene first, and then its widgets; got {world!r}")
    world.use(install)
    settings.pause = pause
    spawn_all(world, [root])
    return root


def find(world: World, name: str | int) -> Widget | None:
    """The widget that is this entity, or the latest that has this name."""
    if isinstance(name, str):
        menus = world.find_resource(Menus)
        entity = menus.latest_named(name) if menus else None
        return None if entity is None else of(world, entity)
    return of(world, name) if world.has(name, UiNode) else None


def active(world: World) -> Widget | None:
    """The menu or dialogue box that is taking keys, if any is. A conversation has no gaps."""
    if (menus := world.find_resource(Menus)) is None:
        return None
    entity = tree.root.entity if (tree := menus.active()) else menus.answered()
    return None if entity is None else of(world, entity)
