"""Plays the tower defence with the mouse: builds at the bends of the road, then upgrades."""

from collections.abc import Iterator

import ecs_hyperview as hv

Point = tuple[float, float]

PAUSE_STEPS = 10
"""Between clicks, so that they can be followed."""
PLAN = [
    # The button, and the column and row that it is for.
    ("Gun", 4, 3),
    ("Gun", 3, 6),
    ("Gun", 6, 8),
    ("Frost", 10, 6),
    ("Cannon", 12, 6),
    ("Upgrade", 3, 6),
    ("Upgrade", 6, 8),
    ("Cannon", 13, 3),
    ("Gun", 15, 4),
    ("Upgrade", 12, 6),
    ("Frost", 4, 8),
    ("Upgrade", 15, 4),
    ("Upgrade", 13, 3),
    ("Upgrade", 15, 4),
]
FEW_CREEPS = 3
"""It calls the next wave when fewer than this many are left."""


def pilot(scene: hv.Scene) -> None:
    def button(action: str) -> tuple[Point, hv.Button]:
        buttons = scene.query(hv.Gob, hv.Button)
        return next(((gob.x, gob.y), found) for _, gob, found in buttons if found.action == action)

    def clicks() -> Iterator[Point | None]:
        for action, column, row in PLAN:
            plot = (40 * column + 20, 40 * row + 20)
            if action == "Upgrade":
                yield plot
                while not button(action)[1].enabled:
                    yield None
            yield button(action)[0]
            while scene.pick(*plot) is None:
                yield plot

    plan = clicks()

    @scene.add_system
    def play(_: hv.World) -> None:
        if scene.steps % 90 == 85 and len(scene.query(hv.HitPoints)) < FEW_CREEPS:
            scene.input.click(*button("Next wave")[0])
        elif scene.steps % PAUSE_STEPS == 0 and (point := next(plan, None)):
            scene.input.click(*point)
