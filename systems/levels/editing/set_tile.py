"""Changes a cell of a level, and all that depends on it."""

import math
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import CellTile, Tile, shared_copy
from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.systems.levels.catalog import plain_value
from ecs_hyperview.systems.levels.editing.autotile import AROUND, Cell, Edit, with_edges
from ecs_hyperview.systems.levels.editing.wang import Matcher
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.state import LevelState


def set_tile(
    state: LevelState, x: float, y: float, what: Any, name: str | None, autotile: bool
) -> None:
    """Puts a tile, a terrain or nothing at a scene point. Bad input changes nothing."""
    tile, matcher = (None, None) if what is None else _understand(state, what, name)
    layer, cell = _choose_layer(state, x, y, name, tile, matcher)
    edit: Edit = {cell: CellTile(tile, tile.pose) if tile else None}
    if matcher is not None:
        painted = matcher.paint(matcher.terrains.index(what) + 1, cell, layer.held)
        edit = painted if autotile else {cell: painted[cell]}
    elif autotile and layer.lattice.orientation in ("orthogonal", "isometric"):
        for each in state.matchers:
            edit = each.fit(edit[cell], cell, layer.held) | edit
    if len(edit) > 1:
        edit = {where: new for where, new in edit.items() if layer.is_inside(*where)}
    if layer.has_edges or (tile and tile.edges):
        edged = with_edges(edit, layer.held, layer.is_inside)
        edit = edged if autotile else {cell: edged[cell]}
    _apply(state, layer, edit)
    if layer.plan.tileset is not None and (examples := state.examples.get(layer.place)):
        cells = [cell, *((cell[0] + dx, cell[1] + dy) for dx, dy in AROUND if autotile)]
        stacks = {where: found for where in cells if (found := examples.numbers(where))}
        for depth, drawn in enumerate(examples.followers):
            _apply(state, drawn, {at: drawn.palette[stack[depth]] for at, stack in stacks.items()})


def _understand(
    state: LevelState, what: Any, layer: str | None
) -> tuple[Tile | None, Matcher | None]:
    if isinstance(what, Tile):
        return what, None
    key = plain_value(what)
    if isinstance(key, str | int | float) and key in state.plan.blanks:
        return None, None
    for matcher in state.matchers if isinstance(what, str) else ():
        if what in matcher.terrains:
            return None, matcher
    # Each layer of values gives its own meaning to a value.
    has_values = layer and any(it.plan.tileset is not None for it in state.layers_named(layer))
    return state.catalog.find(what, layer if has_values else None), None


def _choose_layer(
    state: LevelState,
    x: float,
    y: float,
    name: str | None,
    tile: Tile | None,
    matcher: Matcher | None,
) -> tuple[LiveLayer, Cell]:
    """The topmost layer that has a tile at the point, or has had the one to come; else the top."""
    named, plan = state.layers_named(name), state.plan
    if tile is not None:
        home = tile.tileset if tile.tileset in state.value_sets else None
        named = [layer for layer in named if layer.plan.tileset == home]
    if not named:
        where = f" in {name!r}" if name else ""
        raise ValueError(f"{plan.name} has no layer{where} that takes {tile or 'tiles'}")
    first = None
    for layer in reversed(named) if math.isfinite(x + y) else ():
        if layer.is_inside(*(cell := layer.cell_at(x, y))):
            first = first or (layer, cell)
            if len(named) == 1 or layer.held(*cell) or tile in layer.shown:
                return layer, cell
            if matcher is not None and any(map(matcher.has, layer.shown)):
                return layer, cell
    if first is None:
        left, top, right, bottom = plan.bounds
        raise ValueError(
            f"the point {(x, y)} is outside {plan.name}, whose cells lie between "
            f"({left:g}, {top:g}) and ({right:g}, {bottom:g})"
        )
    return first


def _apply(state: LevelState, layer: LiveLayer, edit: Edit) -> None:
    changes = []
    for cell, new in edit.items():
        if new != layer.palette[old := layer.cells.at(*cell)]:
            changes.append((cell, old, new))
            if new is not None and new.tile not in layer.shown:
                for frame in new.tile.look.frames:
                    state.world.resource(Assets).check(shared_copy(frame))
                state.cost_map.check(new.tile)
    for cell, old, new in changes:
        number = layer.number(new)
        try:
            state.reshaper.change(layer, *cell, old, number)
        except BaseException:
            _redraw(state, layer, None)  # The palette may have grown.
            raise
        _redraw(state, layer, layer.cells.put(*cell, number))
        if layer.tile(old) != layer.tile(number):
            state.cost_map.changed(layer, [cell])


def _redraw(state: LevelState, layer: LiveLayer, key: str | None) -> None:
    if layer.place not in state.members.layers and key:
        # A layer that was empty has no entity yet, and the new one's id is no guide to its depth.
        drawn = layer.component()
        above = (entity for entity, it in state.members.loaded.items() if it.layer > layer.place)
        drawn.after = next((entity - 1 for entity in above), None)
        state.spawn_picture(layer.place, drawn)
    elif found := state.world.find(state.members.layers.get(layer.place, 0), TileLayer):
        if len(found.stamps) < len(layer.palette) - 1:
            found.stamps = (*found.stamps, *layer.stamps(len(found.stamps)))
        if key in layer.cells.patches:
            found.patches[key] = layer.cells.patches[key]
        elif key:
            found.patches.pop(key, None)
