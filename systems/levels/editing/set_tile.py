"""Changes a cell of a level, and all that depends on it."""

import math
from functools import partial
from typing import Any

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import CellTile, Tile, shared_copy
from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.systems.levels.catalog import plain_value
from ecs_hyperview.systems.levels.editing.autotile import AROUND, Cell, Edit, with_edges
from ecs_hyperview.systems.levels.editing.wang import Matcher
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.state import LevelState
from ecs_hyperview.systems.levels.walls.reshaping import Reshaper


def set_tile(
    state: LevelState, x: float, y: float, what: Any, name: str | None, autotile: bool
) -> None:
    """Puts a tile, a terrain or nothing at a scene point. Bad input changes nothing."""
    tile, matcher = _understand(state, what, name)
    layer = _choose_layer(state, x, y, name, tile, matcher)
    cell, inside = layer.cell_at(x, y), partial(_is_inside, state, layer)
    edit: Edit = {cell: CellTile(tile, tile.pose) if tile else None}
    if matcher is not None:
        painted = matcher.paint(matcher.terrains.index(what) + 1, cell, layer.held)
        edit = painted if autotile else {cell: painted[cell]}
    elif autotile and layer.lattice.orientation in ("orthogonal", "isometric"):
        for each in state.matchers:
            edit = each.fit(edit[cell], cell, layer.held) | edit
    edit = {where: new for where, new in edit.items() if inside(*where)}
    if layer.has_edges or (tile and tile.edges):
        edged = with_edges(edit, layer.held, inside)
        edit = edged if autotile else {cell: edged[cell]}
    _apply(state, layer, {where: new for where, new in edit.items() if new != layer.held(*where)})
    if layer.plan.tileset is not None and (examples := state.examples.get(layer.place)):
        cells = [cell, *((cell[0] + dx, cell[1] + dy) for dx, dy in AROUND if autotile)]
        stacks = {where: found for where in cells if (found := examples.numbers(where))}
        for depth, drawn in enumerate(examples.followers):
            wanted = ((where, stack[depth]) for where, stack in stacks.items())
            _apply(
                state, drawn, {c: drawn.palette[n] for c, n in wanted if n != drawn.cells.at(*c)}
            )


def _understand(
    state: LevelState, what: Any, layer: str | None
) -> tuple[Tile | None, Matcher | None]:
    if what is None or isinstance(what, Tile):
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
) -> LiveLayer:
    """The topmost layer that has a tile at the point, or has had the one to come; else the top."""
    named, plan = state.layers_named(name), state.plan
    if tile is not None:
        home = tile.tileset if any(it.plan.tileset == tile.tileset for it in state.layers) else None
        named = [layer for layer in named if layer.plan.tileset == home]
    if not named:
        where = f" in {name!r}" if name else ""
        raise ValueError(f"{plan.name} has no layer{where} that takes {tile or 'tiles'}")
    finite = math.isfinite(x + y)
    layers = [it for it in reversed(named) if finite and _is_inside(state, it, *it.cell_at(x, y))]
    if not layers:
        left, top, right, bottom = plan.bounds
        raise ValueError(
            f"the point {(x, y)} is outside {plan.name}, whose cells lie between "
            f"({left:g}, {top:g}) and ({right:g}, {bottom:g})"
        )
    for layer in layers:
        if layer.held(*layer.cell_at(x, y)) or tile in layer.shown:
            return layer
        if matcher is not None and any(map(matcher.has, layer.shown)):
            return layer
    return layers[0]


def _is_inside(state: LevelState, layer: LiveLayer, column: int, row: int) -> bool:
    return any(
        left <= column < left + columns and top <= row < top + rows
        for left, top, columns, rows in layer.extents(state.plan)
    )


def _apply(state: LevelState, layer: LiveLayer, edit: Edit) -> None:
    world = state.world
    pending = [new.tile for new in edit.values() if new and new.tile not in layer.shown]
    for tile in pending:
        for frame in tile.look.frames:
            world.resource(Assets).check(shared_copy(frame))
    state.cost_map.check(pending)
    reshaper = Reshaper(world, layer, state.members, state.spawn_wall)
    changed: list[Cell] = []
    keys = set()
    try:
        for cell, new in edit.items():
            old, number = layer.cells.at(*cell), layer.number(new)
            reshaper.change(*cell, old, number)
            keys.add(layer.cells.put(*cell, number))
            if layer.tile(old) != layer.tile(number):
                changed.append(cell)
    finally:
        _redraw(state, layer, keys)
        state.cost_map.changed(layer, changed)


def _redraw(state: LevelState, layer: LiveLayer, keys: set[str]) -> None:
    if layer.place not in state.members.layers and keys:
        # A layer that was empty has no entity yet, and the new one's id is no guide to its depth.
        drawn = layer.component()
        above = (entity for entity, it in state.as_loaded.all.items() if it.layer > layer.place)
        drawn.after = next((entity - 1 for entity in above), None)
        state.spawn_picture(layer.place, drawn)
    elif found := state.world.find(state.members.layers.get(layer.place, 0), TileLayer):
        if len(found.stamps) < len(layer.palette) - 1:
            found.stamps = (*found.stamps, *layer.stamps(len(found.stamps)))
        for key in sorted(keys):
            if key in layer.cells.patches:
                found.patches[key] = layer.cells.patches[key]
            else:
                found.patches.pop(key, None)
