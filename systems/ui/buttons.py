"""Buttons that are Gobs, and so stand outside any menu."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ecs_hyperview.components.button import Button, ButtonClicked
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.picture import BoxPicture
from ecs_hyperview.components.text import Text
from ecs_hyperview.components.theme import MAX_TRIM
from ecs_hyperview.components.widgets import UiButton, UiNode
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.input import ACTION_PREFIX, DROP, LEFT_BUTTON, Input, Signal
from ecs_hyperview.systems.labels import measure, shown
from ecs_hyperview.systems.picking import spot_in_box, topmost
from ecs_hyperview.systems.render import FrameCache, Poses, Stage
from ecs_hyperview.systems.ui.brush import Brush
from ecs_hyperview.systems.ui.drawings import draw
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.operating import sound
from ecs_hyperview.systems.ui.tree import LayoutItem, Rect

THEME_COLOR: Paint = (70, 110, 190)
"""A box of this colour takes the theme's own."""
NORMAL_TINT, HOVERED_TINT, DOWN_TINT, DISABLED_TINT = ((it,) * 3 for it in (255, 215, 165, 110))


class Buttons:
    """Works them as the input is read."""

    def __init__(self, menus: Menus) -> None:
        self.world = world = menus.world
        self._keys, self._menus = world.resource(Input), menus
        self._table = world.table(Gob, Button)
        world.on_add(Button, lambda _, button: self._keys.declare(button.action), existing=True)
        self._keys.intercept(self._take)
        self._keys.after_reading(self._hover)
        stage = world.resource(Stage)
        stage.add_source(ButtonPainter(self._menus), under=True)
        world.on_unuse(stage.replaced.clear)

    def _hover(self) -> None:
        if not self._table.entities:
            return
        hovered, is_held = self._hit_test(), self._keys.is_down(LEFT_BUTTON)
        for entity, gob, button in zip(self._table.entities, *self._table.columns, strict=True):
            if button.hovered != (entity == hovered):
                button.hovered = entity == hovered
                if button.hovered and button.enabled:
                    sound(self._menus, self._menus.look.theme.move_sound)
            button.down = button.down and is_held
            tint = (DOWN_TINT if button.down else HOVERED_TINT) if button.hovered else NORMAL_TINT
            gob.tint = tint if button.enabled else DISABLED_TINT

    def _take(self, signal: Signal, edge: int, _player: int) -> bool:
        """Returns whether the signal is a press on a Button, which the game must not see."""
        if signal[0] == LEFT_BUTTON and edge > 0 and (entity := self._hit_test()) is not None:
            self.world.get(entity, Button).down = True
            return True
        if signal == DROP or (signal[0] == LEFT_BUTTON and edge < 0):
            for entity, button in [it for it in self.world.query(Button) if it[1].down]:
                button.down = False
                if signal != DROP and button.enabled and entity == self._hit_test():
                    self._click(entity, button.action)
        return False

    def _click(self, entity: int, action: str) -> None:
        sound(self._menus, self._menus.look.theme.press_sound)
        for level in (1.0, 0.0):
            self._keys.devices.apply((ACTION_PREFIX + action, level))
        self.world.emit(ButtonClicked(entity, action))

    def _hit_test(self) -> int | None:
        keys, table = self._keys, self._table
        if keys.devices.pointer is None or not table.entities or keys.is_covered():
            return None
        seen = [e for e, gob in zip(table.entities, table.columns[0], strict=True) if gob.visible]
        points = keys.locate(keys.devices.pointer)
        return topmost(self.world, seen, partial(_covers, self.world), *points)


def _covers(world: World, entity: int, x: float, y: float) -> bool:
    gob, text = world.get(entity, Gob), world.find(entity, Text)
    if text is not None and gob.image is None and gob.width is None:
        width, height = (side * gob.scale for side in measure(world, text))
    else:
        width, height, _, _ = world.resource(Outlines).size(world.components(entity))
    return spot_in_box(gob, width, height, x, y) is not None


class ButtonPainter:
    """A source of the stage. It draws a box with plain Text, on the HUD, as a menu's button."""

    def __init__(self, menus: Menus) -> None:
        self._menus, self._cache = menus, FrameCache()
        self._table = menus.world.table(Gob, Text, Button, Hud)
        self._key: object = None
        self._parts: tuple[Quads, Ints] | None = None
        self._placed: tuple[bytes, Quads] | None = None

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if view.inset is not None:
            return
        stage, table = world.resource(Stage), self._table
        (entities := stage.replaced).clear()
        if not table.entities:
            return
        states = []
        for entity, gob, text, button, _ in zip(table.entities, *table.columns, strict=True):
            if isinstance(box := gob.image, BoxPicture) and _is_plain(
                text, words := shown(world, text.text)
            ):
                entities.append(entity)
                size = gob.width or box.width, gob.height or box.height
                state = button.enabled, button.hovered, button.down
                states.append((words, text.size, box.color, size, *state))
        if (poses := stage.gobs.poses(view, entities)) is None:
            return
        states = [states[row] for row in poses.rows.tolist()]
        look = self._menus.look
        if self._parts is None or (look, view.scale, states) != self._key:
            self._cache.begin()
            parts = [
                self._cache.get((look, view.scale, it), self._paint, view.scale, *it)
                for it in states
            ]
            self._parts = Quads.join(parts), np.arange(len(parts)).repeat([*map(len, parts)])
            self._key, self._placed = (look, view.scale, states), None
        places = poses.quads.records.tobytes()
        if self._placed is None or self._placed[0] != places:
            self._placed = places, self._place(*self._parts, poses, view.scale)
        yield self._placed[1]

    def _place(self, unit: Quads, owner: Ints, poses: Poses, scale: float) -> Quads:
        frames = poses.quads
        # In whole pixels of the target, as a menu is, so that letters stay sharp.
        origin = (frames.origin * scale).round()[owner] / scale
        axes = np.stack([frames.across, frames.down], axis=1)[owner]
        corner, across, down = (
            it[:, :1] * axes[:, 0] + it[:, 1:] * axes[:, 1]
            for it in (unit.origin, unit.across, unit.down)
        )
        return replace(
            unit,
            origin=origin + corner,
            across=across,
            down=down,
            color=(unit.color * poses.opacity[owner, None]).astype(np.uint8),
            z=frames.z[owner],
            entity=frames.entity[owner],
        )

    def _paint(self, scale: float, *state: Any) -> Quads:
        """One button, in shares of its width and height."""
        label, em, color, size, enabled, hovered, down = state
        base = self._menus.look
        own = None if color[:3] == THEME_COLOR else color
        look = self._cache.get((base, em, own), base.variant, em, own)
        if look.width(label) > (room := size[0] - 2 * min(look.inset, size[0] / 6)):
            look = base.variant(max(int(em * room / look.width(label)), 1), own)
        item = LayoutItem(0, UiNode(label=label), UiButton(), None, enabled, "center")
        item.unscrolled = Rect(0, 0, *size)
        item.screen = item.area.inset(-MAX_TRIM, -MAX_TRIM)
        brush = Brush(self._menus.world, look, scale, self._cache)
        draw(brush, item, enabled and hovered, enabled and hovered and down)
        quads = brush.quads(brush.take(), 0, 0)
        quads.origin, quads.across, quads.down = (
            it / size for it in (quads.origin, quads.across, quads.down)
        )
        return quads


def _is_plain(text: Text, words: str) -> bool:
    style = text.color, text.font, text.wrap, text.stroke, text.offset
    is_line = isinstance(words, str) and words != "" and "\n" not in words
    return is_line and style == ((255, 255, 255), None, None, 0, (0, 0))
