"""Lets a component or a resource hold a Grid in a field."""

from typing import Any

import numpy as np

from ecs_hyperview.saves.tagged_values import BlobCodec, Codec, add_codec, read_array, write_array
from ecs_hyperview.systems.levels.pathfinding.grid import Grid


def _encode(grid: Grid) -> list[Any]:
    state = grid.save_state()
    return [write_array(state["costs"]), list(state["tile_size"]), list(state["origin"])]


def _decode(data: Any) -> Grid:
    costs, tile_size, origin = data
    return Grid(read_array(costs), tile_size, origin=origin)


def _read(grid: Grid) -> list[Any]:
    state = grid.save_state()
    return [state["costs"].tobytes(), state["costs"].shape, state["tile_size"], state["origin"]]


def _write(grid: Grid, values: list[Any]) -> None:
    data, shape, tile_size, origin = values
    costs = np.frombuffer(data).reshape(shape)
    grid.load_state({"costs": costs, "tile_size": tile_size, "origin": origin})


def add_grid_codec() -> None:
    blob = BlobCodec(_read, _write, lambda values: values[0] + repr(values[1:]).encode())
    add_codec(Grid, Codec("$grid", _encode, _decode, mutable=True), blob)
