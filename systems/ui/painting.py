"""Draws menus. One that has not changed gives the stage the same quads as before."""

import math
from collections.abc import Iterator

from ecs_hyperview.components.widgets import UiRebind
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.render import FrameCache
from ecs_hyperview.systems.ui.brush import Brush, DrawCommand
from ecs_hyperview.systems.ui.drawings import draw
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.menus import Menus, dims
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

MENU_Z = 1e9
"""Of the HUD. Menus lie over a game's labels."""
BACKDROP = (0, 0, 0, 140)


class _MenuQuads:
    """One menu's quads, and the pixels and commands that the next ones may use again."""

    def __init__(self, world: World, look: MenuLook, scale: float) -> None:
        self.style = (look, scale)
        self._cache = FrameCache()
        self._brush = Brush(world, look, scale, self._cache)
        self._content: object = None
        self._commands: dict[tuple[LayoutItem, bool, bool], tuple[int, list[DrawCommand]]] = {}
        """Each with the version of its item."""
        self._state: object = None
        self._quads: Quads | None = None

    def quads(self, tree: MenuTree, bindings: object, z: float, backdrop: bool) -> Quads:
        if (content := (tree, tree.version, bindings)) != self._content:
            self._content, self._commands, self._quads = content, {}, None
            self._cache.begin()
        state = (tree.menu.focus, tree.menu.down, z, backdrop, tree.rewordings)
        if self._quads is None or state != self._state:
            self._state = state
            self._quads = self._brush.quads(self._paint(tree, backdrop), z, tree.root.entity)
        return self._quads

    def _paint(self, tree: MenuTree, backdrop: bool) -> list[DrawCommand]:
        brush, focus = self._brush, tree.focus
        if backdrop:
            brush.clip, brush.opacity, brush.mirror = tree.root.clip, 1.0, None
            brush.solid(brush.clip, BACKDROP)
        commands = brush.take()
        for item in tree.root.between(-math.inf, math.inf):
            key = (item, item is focus, item.entity == tree.menu.down)
            if (known := self._commands.get(key)) is None or known[0] != item.version:
                area, clip = item.area, item.clip
                if area.bottom > clip.top and area.top < clip.bottom:
                    draw(brush, *key)
                known = self._commands[key] = item.version, brush.take()
            commands += known[1]
        return commands


class MenuPainter:
    """A source of the stage."""

    def __init__(self, menus: Menus) -> None:
        self._menus = menus
        self._paintings: dict[int, _MenuQuads] = {}

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if view.inset is not None:
            return
        shown, before = self._menus.shown(), self._paintings
        self._paintings = {}
        if not shown:
            return
        style, bindings = (self._menus.drawn_look, view.scale), _bindings(world)
        # The menus that can be used, whoever's they are, lie over one backdrop.
        front = self._menus.interactive(shown)
        for order, tree in enumerate([*(it for it in shown if it not in front), *front]):
            backdrop = (
                any(map(dims, front)) if tree is front[0] else dims(tree) and tree not in front
            )
            painting = before.get(tree.root.entity)
            if painting is None or painting.style != style:
                painting = _MenuQuads(world, *style)
            self._paintings[tree.root.entity] = painting
            yield painting.quads(tree, bindings, MENU_Z + order, backdrop)


def _bindings(world: World) -> object:
    """What the rows for rebinding show, which is in no component."""
    if not world.table(UiRebind).entities:
        return None
    keys = world.resource(Input)
    return [dict(player.bindings) for player in keys.everyone], keys.devices.layout
