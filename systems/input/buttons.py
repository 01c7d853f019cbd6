"""What the pointer does to Buttons. InputSystem calls these as it reads the mouse."""

from functools import partial

from ecs_hyperview.components.button import Button, ButtonClicked
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Hud
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.picture import box
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.transform import place
from ecs_hyperview.systems.bodies import Outlines
from ecs_hyperview.systems.labels import measure
from ecs_hyperview.systems.picking import topmost

RESTING_TINT = (255, 255, 255)
HOVERED_TINT = (215, 215, 215)
DOWN_TINT = (165, 165, 165)
DISABLED_TINT = (110, 110, 110)
LABEL_SHARE = 0.5
"""A label's size, as a share of its button's height."""


def spawn_button(
    world: World, label: str, at: Point, action: str, size: Point, color: Paint
) -> int:
    """Makes a labelled box on the HUD."""
    text = Text(label, size=max(1, round(size[1] * LABEL_SHARE)))
    return world.spawn(Gob(box(*size, color=color), *at), text, Hud(), Button(action))


def button_at(world: World, in_scene: Point, on_screen: Point) -> int | None:
    """The topmost visible Button under the pointer, given in both kinds of coordinates."""
    shown = [entity for entity, gob, _ in world.query(Gob, Button) if gob.visible]
    return topmost(world, shown, partial(_covers, world), in_scene, on_screen)


def release_buttons(world: World, under: int | None) -> list[ButtonClicked]:
    """Lets every Button up, and returns the click if the one `under` the pointer was down."""
    clicks = []
    for entity, button in world.query(Button):
        if button.down and button.enabled and entity == under:
            clicks.append(ButtonClicked(entity, button.action))
        button.down = False
    return clicks


def shade_buttons(world: World, under: int | None) -> None:
    """Updates each Button's `hovered`, and shows its state in its Gob's tint."""
    for entity, gob, button in world.query(Gob, Button):
        button.hovered = entity == under
        if not button.enabled:
            gob.tint = DISABLED_TINT
        elif button.hovered:
            gob.tint = DOWN_TINT if button.down else HOVERED_TINT
        else:
            gob.tint = RESTING_TINT


def _covers(world: World, entity: int, x: float, y: float) -> bool:
    gob, text = world.get(entity, Gob), world.find(entity, Text)
    if text is not None and gob.image is None and gob.width is None:
        width, height = (side * gob.scale for side in measure(world, text))
        frame = place(gob.x, gob.y, gob.angle, width, height, *gob.anchor, False, False)
    else:
        frame = world.resource(Outlines).frame(entity)
    across, down = frame.to_unit(x, y)
    return bool(0 <= across < 1 and 0 <= down < 1)
