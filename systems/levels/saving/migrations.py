"""Brings the levels and grids of older saves up to date."""

from ecs_hyperview.components.tiles import TileLayer
from ecs_hyperview.core.registry import OldSave
from ecs_hyperview.systems.levels.members import GONE, Members
from ecs_hyperview.systems.levels.saving.records import PendingLevel
from ecs_hyperview.systems.levels.state import LevelState

_GRID_KEYS = {"costs", "origin", "tile_size"}


def add_levels(save: OldSave) -> None:
    """To version 2. Version 1 held no levels, so they are those that the game has loaded."""
    if not save.records("hv.Levels"):
        state = {"levels": None, "made": 0}
        save.document["resources"].append({"$type": "hv.Levels", "$state": state})


def add_variables(save: OldSave) -> None:
    """To version 3, which holds edited properties and costs, and gives a Grid one name and form.

    It has a level's members as edits of the first ones.
    """
    for levels in save.records("hv.Levels"):
        for record in levels["$state"]["levels"] or ():
            first, now = (Members.unpack(record[it]) for it in ("first_members", "members"))
            edits = dict.fromkeys(first.keys() - now, GONE) | dict(now.items() - first.items())
            record.update(properties=[], grids=[], members=Members.pack(edits))
    for grid in save.records("Grid"):  # Its name in a scene that had registered the class.
        if isinstance(state := grid.get("$state"), dict) and state.keys() in (
            _GRID_KEYS,
            {"$array"},
        ):
            grid["$type"] = "hv.Grid"
            for reference in save.nodes("$resource"):
                if reference["$resource"] == "Grid":
                    reference["$resource"] = "hv.Grid"
        elif "_costs" in (held := grid.get("$extra", {})):  # It lay in a field.
            size = [held.get("_width", 1.0), held.get("_height", 1.0)]
            origin = [held.get("_left", 0.0), held.get("_top", 0.0)]
            costs = held["_costs"]
            costs = save.document["shared"][costs["$ref"]] if "$ref" in costs else costs
            grid.clear()
            grid["$grid"] = [costs["$array"], size, origin]
    for grid in save.records("hv.Grid"):
        if "costs" not in grid["$state"]:
            grid["$state"] = {"costs": grid["$state"], "origin": None, "tile_size": None}


def as_loaded(state: LevelState) -> PendingLevel:
    """A level after loading a save of version 1, which has no edits."""
    edits = [(layer.added, layer.cells.patches) for layer in state.layers]
    drawn = (
        state.world.find(state.members.layers.get(it.place, 0), TileLayer) for it in state.layers
    )
    if all(
        found is None or (found.patches, len(found.stamps)) == (patches, len(layer.palette) - 1)
        for found, layer, (_, patches) in zip(drawn, state.layers, edits, strict=True)
    ):
        return PendingLevel(state.key, state, state.members, state.members.edits, edits)
    return PendingLevel(state.key, state, state.members, {}, [([], {}) for _ in edits])
