"""Finds the Tooltip that the player is dwelling on, and draws it."""

import math
from collections.abc import Iterator

from ecs_hyperview.components.button import Button
from ecs_hyperview.components.pickable import Pickable
from ecs_hyperview.components.theme import MAX_TRIM, Skin
from ecs_hyperview.components.tooltip import Tooltip
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import World, present_systems
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.input import LEFT_BUTTON, Input
from ecs_hyperview.systems.render import FrameCache, Stage
from ecs_hyperview.systems.ui.brush import Brush
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.menus import Menus, dims
from ecs_hyperview.systems.ui.painting import MENU_Z
from ecs_hyperview.systems.ui.tree import LayoutItem, Rect

TOOLTIP_Z = 2 * MENU_Z
LINE_EMS = 22
"""The width at which the text wraps."""
CURSOR_SIZE = 18
"""HUD pixels below the pointer that its arrow may cover."""


class TooltipSystem(System):
    """Counts how long the pointer, or a focus that keys have moved, has been on a Tooltip."""

    __rollback__ = ("_target", "_steps", "_by_keys", "_pointer", "_focus")

    phase, priority = Phase.LATE, 35
    needs = (Tooltip,)
    defers_errors = while_paused = True

    def install(self) -> None:
        from ecs_hyperview.systems.ui.system import install  # That module imports this one.

        self.world.use(install)
        self._keys, self._menus = self.world.resource(Input), self.world.resource(Menus)
        self._target: int | None = None
        self._steps, self._by_keys = 0, False
        self._pointer: object = None
        self._focus: tuple[int, int] | None = None
        """The menu that takes keys, and its focused widget."""
        self._cache = FrameCache()
        self.world.resource(Stage).add_source(self._quads)

    @property
    def showing(self) -> int | None:
        """The entity whose Tooltip shows."""
        tip = None if self._target is None else self.world.find(self._target, Tooltip)
        if tip is None or self._steps <= round(tip.delay_seconds / self.world.step_seconds):
            return None
        return self._target if self._menus.look.shown(tip.text) else None

    def process(self) -> None:
        tree, pointer = self._menus.active(), self._keys.devices.pointer
        item = tree.focus if tree else None
        focus = (tree.root.entity, item.entity) if tree and item else None
        if pointer != self._pointer or not (focus and self._focus) or focus[0] != self._focus[0]:
            self._by_keys = False
        elif focus != self._focus:
            self._by_keys = True
        self._pointer, self._focus = pointer, focus
        target = self._tipped(item) if self._by_keys else self._pointed_at()
        self._target, self._steps = target, self._steps + 1 if target == self._target else 1

    def _pointed_at(self) -> int | None:
        keys = self._keys
        if keys.devices.pointer is None or keys.is_down(LEFT_BUTTON):
            return None
        point = keys.locate(keys.devices.pointer)[1]
        for tree in reversed(self._menus.interactive()):
            found = self._tipped(next(reversed(tree.items_at(point)), None))
            if found is not None or dims(tree) or tree.hit_test(point):
                return found
        buttons = (entity for entity, button in self.world.query(Button) if button.hovered)
        entity = next(buttons, None)
        if entity is None and self.world.table(Tooltip, Pickable).entities:
            entity = keys.hovered
        return entity if entity is not None and self.world.has(entity, Tooltip) else None

    def _tipped(self, item: LayoutItem | None) -> int | None:
        """A widget without a Tooltip has that of its container."""
        around = () if item is None else (item, *item.containers())
        return next((it.entity for it in around if self.world.has(it.entity, Tooltip)), None)

    def _quads(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if view.inset is not None or (entity := self.showing) is None:
            return
        look = self._menus.drawn_look
        x, y = self._keys.locate(self._keys.devices.pointer)[1]
        beside = Rect(x, y, x, y + CURSOR_SIZE)
        if self._by_keys and (tree := self._menus.active()) and tree.focus:
            beside = tree.focus.area
        elif (hit := self._menus.hit_test((x, y))) and not hit[1].children:
            beside = hit[1].area._replace(left=x)  # So as not to hide what it explains.
        size, padding = look.sized(0.8), look.gap
        room = min(size * LINE_EMS, look.screen[0] - 4 * padding)
        lines = look.wrap(world.get(entity, Tooltip).text, room, size)
        width = math.ceil(max(line.width for line in lines)) + 3 * padding
        area = _placed(beside, width, look.height(lines) + 2 * padding, look)
        self._cache.begin()
        brush = Brush(world, look, view.scale, self._cache)
        brush.skin(_skin_of(look), area)
        align = "right" if look.mirrored else "left"
        brush.lines(lines, area.inset(1.5 * padding, padding), look.text, align)
        yield brush.quads(brush.take(), TOOLTIP_Z, entity)


def _placed(beside: Rect, width: float, height: float, look: MenuLook) -> Rect:
    """Below if there is room, or else above, and always on the screen."""
    top = beside.bottom + look.gap / 2
    if top + height > look.screen[1]:
        top = beside.top - look.gap / 2 - height
    left, top = round(max(min(beside.left, look.screen[0] - width), 0)), round(max(top, 0))
    return Rect(left, top, left + width, top + height)


def _skin_of(look: MenuLook) -> Skin:
    if (own := look.theme.panel) is not None:
        return own
    shadow = min(look.gap, MAX_TRIM)
    return Skin(look.panel.color, radius=look.well.radius, rim=look.muted, shadow=shadow)


def tooltip(world: World) -> int | None:
    """The entity whose Tooltip is showing, or None."""
    systems = (it for it in present_systems(world) if isinstance(it, TooltipSystem))
    return next((system.showing for system in systems), None)
