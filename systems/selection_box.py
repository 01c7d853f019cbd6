"""The mouse's rules for selecting many, and the box that it drags."""

from collections.abc import Iterator
from functools import partial

from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.pickable import Pickable, Picked
from ecs_hyperview.components.rules import Point, check
from ecs_hyperview.components.selection_box import SelectionBox
from ecs_hyperview.components.view import View
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems import input, render
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.input import LEFT_BUTTON, Input
from ecs_hyperview.systems.picking import click, pick_all, select, selection
from ecs_hyperview.systems.render import Stage, hud_entities
from ecs_hyperview.systems.views import split_screen, view_at

__all__ = ["install"]

LEAST_DRAG = 4.0
"""Pixels of the HUD. A shorter drag is a click by an unsteady hand."""
WASH_OPACITY = 0.15
BOX_Z = -1e9
"""Of the HUD: over the scene, and under a game's panels."""


@declare(SelectionBox)
def install(world: World) -> None:
    """While an entity has a SelectionBox, the mouse selects many."""
    world.use(input.install)
    world.use(render.install)
    keys = world.resource(Input)
    keys.clicker = partial(_press, world)
    world.on_unuse(lambda: setattr(keys, "clicker", None))
    keys.after_reading(partial(_follow, world))
    world.resource(Stage).add_source(_quads)


def _box_of(world: World) -> SelectionBox | None:
    """Of several, the latest counts."""
    table = world.table(SelectionBox)
    if not table.entities:
        return None
    box: SelectionBox = table.columns[0][-1]
    check(table.entities[-1], box)
    return box


def _press(world: World, entity: int | None, point: Point, screen: Point) -> None:
    if (box := _box_of(world)) is None:
        click(world, *point, screen=screen)
        return
    view = view_at(world, *screen)
    on_minimap = view is not None and view not in split_screen(world)
    selects = box.enabled and not on_minimap and entity not in hud_entities(world)
    box.start, box.view, box.dragged = (point, view, False) if selects else (None, None, False)
    if entity is not None:
        world.emit(Picked(entity))
    if not selects:
        return
    if entity is not None and not world.has(entity, Pickable):  # A handler has despawned it.
        entity = None
    if not _adds(world) or (entity is not None and not world.has(entity, box.kind)):
        select(world, entity)
    elif entity is not None:
        select(world, sorted({*_group(world, box)} ^ {entity}))


def _follow(world: World) -> None:
    if (box := _box_of(world)) is None or (start := box.start) is None:
        return
    keys = world.resource(Input)
    drag, view = keys.drag, box.view
    if drag is not None and box.enabled and (corners := _on_hud(world, box)):
        (left, top), (right, bottom) = corners
        box.dragged = box.dragged or max(abs(right - left), abs(bottom - top)) >= LEAST_DRAG
        if keys.is_down(LEFT_BUTTON):
            return
        if box.dragged:
            box.start, box.view, box.dragged = None, None, False
            taken = pick_all(world, start, drag.position, box.kind, view=view)
            if not _adds(world):
                select(world, taken)
            elif taken:
                select(world, [*_group(world, box), *taken])
    box.start, box.view, box.dragged = None, None, False


def _adds(world: World) -> bool:
    keys = world.resource(Input)
    return keys.is_down("lshift") or keys.is_down("rshift")


def _group(world: World, box: SelectionBox) -> list[int]:
    return [entity for entity in selection(world) if world.has(entity, box.kind)]


def _on_hud(world: World, box: SelectionBox) -> tuple[Point, Point] | None:
    """Where the box began and where the pointer is, unless the drag or its View has gone."""
    drag, to_hud = world.resource(Input).drag, world.resource(Camera).to_hud
    if drag is None or box.start is None or (box.view and not world.has(box.view, View)):
        return None
    return to_hud(*box.start, view=box.view), to_hud(*drag.position, view=box.view)


def _quads(world: World, view: Viewpoint) -> Iterator[Quads]:
    box = _box_of(world) if view.inset is None else None
    if box is None or not box.dragged or not (corners := _on_hud(world, box)):
        return
    (left, right), (top, bottom) = (sorted(map(round, it)) for it in zip(*corners, strict=True))
    width, height = right - left, bottom - top
    yield Quads.build(
        [WHITE],
        0,
        [(left, top), (left, top), (left, bottom), (left, top), (right, top)],
        [(width, 0), (width, 0), (width + 1, 0), (1, 0), (1, 0)],
        [(0, height), (0, 1), (0, 1), (0, height), (0, height)],
        z=BOX_Z if box.view is None else -BOX_Z,
        tint=rgba(box.color),
        opacity=[WASH_OPACITY, 1, 1, 1, 1],
        hud=True,
    )
