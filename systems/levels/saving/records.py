"""A level's part of a save."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.maps.model import CellTile, Plan
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.lattice import MAX_CELLS
from ecs_hyperview.systems.levels.layer import LiveLayer
from ecs_hyperview.systems.levels.members import GONE, Member, Members
from ecs_hyperview.systems.levels.pathfinding.grid import CostEdits, Grid
from ecs_hyperview.systems.levels.saving.packing import pack, unpack
from ecs_hyperview.systems.levels.saving.properties import Edit
from ecs_hyperview.systems.levels.state import LevelState
from ecs_hyperview.systems.tiles import unpack_patch

_plans = WeakKeyDictionary[LevelState, str]()
_additions = WeakKeyDictionary[LiveLayer, tuple[list[CellTile], str]]()


@dataclass(slots=True)
class PendingLevel:
    """A level of a save, read and checked."""

    key: str
    state: LevelState
    members: Members
    member_edits: dict[int, Member]
    layers: list[tuple[list[CellTile], dict[str, str]]]
    """For each tile layer, the additions to its palette, and its patches."""
    properties: list[Edit] = field(default_factory=list)
    grids: dict[int, CostEdits] = field(default_factory=dict)

    def commit(self, restored: Grid | None) -> None:
        """Gives the state its edits. `restored` is a Grid that the save has restored itself."""
        state = self.state
        state.key, state.members = self.key, self.members
        state.members.follow(self.member_edits)
        state.reshaper.forget()
        state.property_edits.restore(self.properties)
        changes = []
        for layer, (added, patches) in zip(state.layers, self.layers, strict=True):
            tiles = [each and each.tile for each in layer.palette]
            renumbered = layer.added[: len(added)] != added[: len(layer.added)]
            # In another course of events, one number may stand for another tile.
            suspects = layer.cells.patched() if renumbered else []
            if layer.added != added:
                layer.take_added(added)
            olds = {(x, y): old for x, y, old in [*layer.cells.follow(patches), *suspects]}
            at = layer.cells.at
            changes.append([c for c, old in olds.items() if tiles[old] != layer.tile(at(*c))])
        for layer, cells in zip(state.layers, changes, strict=True):
            state.cost_map.changed(layer, cells, restored)


def describe(state: LevelState) -> dict[str, Any]:
    """Returns the level as plain data. Only its edits cost anything after the first time."""
    return {
        "added": tuple(_packed_additions(state, layer) for layer in state.layers),
        "cells": tuple(layer.packed for layer in state.layers),
        "first_members": state.members.packed_loaded,
        "grids": state.cost_map.edits(),
        "key": state.key,
        "members": state.members.packed_edits,
        "patches": [dict(sorted(layer.cells.patches.items())) for layer in state.layers],
        "plan": _packed_plan(state),
        "properties": state.property_edits.describe(),
    }


def is_record_of(state: LevelState, record: dict[str, Any]) -> bool:
    """Whether a saved level is this one, its edits and entities aside."""
    cells = tuple(layer.packed for layer in state.layers)
    return _packed_plan(state) == record["plan"] and cells == tuple(record["cells"])


def read(world: World, record: dict[str, Any], state: LevelState | None) -> PendingLevel:
    """Checks a saved level, and changes nothing. `state` is the same level, if it is known."""
    folder = _folder(world)
    if state is None:
        plan = unpack(record["plan"], Plan, folder, record["cells"])
        if not 0 < plan.extent[2] * plan.extent[3] <= MAX_CELLS:
            raise ValueError(f"a level must have from 1 to {MAX_CELLS:,} cells")
        state = LevelState(world, plan)
        _plans[state] = record["plan"]
        for layer, text in zip(state.layers, record["cells"], strict=True):
            layer.packed = text
            if layer.plan.numbers.max(initial=0) >= len(layer.palette):
                raise ValueError("a cell of a level has no tile")
    members, edits = state.members, state.members.edits
    if record["first_members"] != members.packed_loaded:
        members = Members(_read_members(state, record["first_members"]))
        members.packed_loaded = record["first_members"]
    if record["members"] != state.members.packed_edits:
        edits = _read_members(state, record["members"], GONE)
    layers = []
    for layer, text, patches in zip(state.layers, record["added"], record["patches"], strict=True):
        added = layer.added
        if text != _packed_additions(state, layer):
            added = list(unpack(text, tuple, folder)) if text else []
        _check_patches(layer, patches, added)
        layers.append((added, dict(patches)))
    properties, grids = (
        state.property_edits.read(record["properties"]),
        state.cost_map.read(record["grids"]),
    )
    return PendingLevel(str(record["key"]), state, members, edits, layers, properties, grids)


def _read_members(state: LevelState, text: str, *allowed: Member) -> dict[int, Member]:
    members = Members.unpack(text)
    for layer, thing, _ in set(members.values()).difference(allowed):
        if not (0 <= layer < len(state.plan.layers) and thing < len(state.objects)):
            raise ValueError("an entity of a level stands for no part of it")
    return members


def _check_patches(layer: LiveLayer, patches: dict[str, str], added: list[CellTile]) -> None:
    if not all(isinstance(each, CellTile) for each in added):
        raise ValueError("an edit of a level is no tile")
    known = layer.cells.patches if len(added) >= len(layer.added) else {}
    for key, text in patches.items():
        if known.get(key) != text:
            column, row, numbers = unpack_patch(key, text)
            inside = any(
                -len(numbers) < column - left < columns and -len(numbers) < row - top < rows
                for left, top, columns, rows in layer.extents
            )
            if not inside or numbers.max() > len(layer.plan.palette) + len(added):
                raise ValueError(f"the edit at {key} lies outside its level, or has no tile")


def _packed_plan(state: LevelState) -> str:
    if state not in _plans:
        _plans[state] = pack(state.plan, _folder(state.world))
    return _plans[state]


def _packed_additions(state: LevelState, layer: LiveLayer) -> str:
    added = layer.added
    if not added:
        return ""
    if layer not in _additions or _additions[layer][0] != added:
        _additions[layer] = added, pack(tuple(added), _folder(state.world))
    return _additions[layer][1]


def _folder(world: World) -> Path:
    return world.resource(Assets).folders[0]
