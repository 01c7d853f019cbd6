"""Reads Bars into an array."""

from collections.abc import Callable
from math import nan
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecs_hyperview.kernel.common.native import cfunc, doubles_of
from ecs_hyperview.kernel.fields.batches.access import components_of, fields_named
from ecs_hyperview.kernel.fields.columns import NumberFields
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Schema
from ecs_hyperview.kernel.fields.store import Store
from ecs_hyperview.kernel.fields.values import as_number

BAR_VALUE, BAR_MAXIMUM, BAR_WIDTH, BAR_HEIGHT, BAR_OFFSET, BAR_HIDE, BAR_COLOR, BAR_BACK = range(8)
HEALTH_POINTS, HEALTH_MAXIMUM = range(2)
GAUGE_SHARE, GAUGE_LENGTH, GAUGE_HEIGHT, GAUGE_X, GAUGE_Y, GAUGE_COLORS = range(6)
GAUGE_WIDTH = GAUGE_COLORS + 8


def read_bars(
    world: Store,
    entities: list[int],
    parts: list[Any],
    kind: type,
    health_kind: type,
    rgba: Callable[[Any], Any],
) -> NDArray[np.float64]:
    """For each entity and its Bar: the share, width or NaN, height, offset and two colours.

    Raises for a bad field.
    """
    bars: NumberFields = fields_named(
        kind, "value maximum width height offset hide_full color back"
    )
    health_fields: NumberFields = fields_named(health_kind, "points maximum")
    schema: Schema = SCHEMAS[kind]
    health_schema: Schema = SCHEMAS[health_kind]
    array = np.empty((len(entities), GAUGE_WIDTH))
    gauges = doubles_of(array)
    latest: list[Any] = [None, None]
    at = 0
    for row in range(len(entities)):
        entity, bar = entities[row], parts[row]
        for field in range(schema.width):
            schema.require(entity, bar, field)
        value, maximum = bars.get(bar, BAR_VALUE), bars.get(bar, BAR_MAXIMUM)
        if value is None:
            held: dict[type, Any] | None = components_of(world, entity)
            health = None if held is None else held.get(health_kind)
            if health is not None:
                for column in range(health_fields.count):
                    health_schema.require(entity, health, health_fields.fields[column])
                value = health_fields.get(health, HEALTH_POINTS)
                maximum = maximum or health_fields.get(health, HEALTH_MAXIMUM)
        share: float = 0.0 if value is None else _share(as_number(value), as_number(maximum or 1.0))
        hidden: bool = share >= 1 and bool(bars.get(bar, BAR_HIDE))
        offset = bars.get(bar, BAR_OFFSET)
        gauges[at + GAUGE_SHARE] = share
        gauges[at + GAUGE_LENGTH] = as_number(bars.get(bar, BAR_WIDTH) or nan)
        gauges[at + GAUGE_HEIGHT] = 0.0 if hidden else bars.number(bar, BAR_HEIGHT)
        gauges[at + GAUGE_X], gauges[at + GAUGE_Y] = as_number(offset[0]), as_number(offset[1])
        for side in range(2):
            color = bars.get(bar, BAR_COLOR + side)
            first: int = at + GAUGE_COLORS + 4 * side
            channels: Any = None if color is latest[side] else rgba(color)
            for channel in range(4):
                if channels is None:
                    gauges[first + channel] = gauges[first + channel - GAUGE_WIDTH]
                else:
                    gauges[first + channel] = channels[channel]
            latest[side] = color
        at += GAUGE_WIDTH
    return array


@cfunc
def _share(value: float, maximum: float) -> float:
    return 1.0 if value >= maximum else 0.0 if value <= 0 else value / maximum
