"""Plays the tower defence with the mouse: builds at the bends of the road, then upgrades."""

from collections.abc import Iterator

import ecs_hyperview as hv

Point = tuple[float, float]

PAUSE_STEPS = 12
"""Between clicks, so that they can be followed."""
PLAN = [
    # What to buy, its price, and the column and row that it is for.
    ("Gun", 40, (4, 3)),
    ("Gun", 40, (3, 6)),
    ("Gun", 40, (4, 8)),
    ("Frost", 50, (3, 9)),
    ("Cannon", 70, (4, 6)),
    ("Upgrade", 40, (3, 6)),
    ("Upgrade", 40, (4, 8)),
    ("Cannon", 70, (13, 3)),
    ("Upgrade", 70, (4, 6)),
    ("Gun", 40, (15, 4)),
    ("Frost", 50, (10, 6)),
    ("Upgrade", 40, (15, 4)),
    ("Upgrade", 70, (13, 3)),
    ("Upgrade", 80, (15, 4)),
]


def pilot(scene: hv.Scene) -> None:
    def button(action: str) -> Point:
        buttons = scene.query(hv.Gob, hv.Button)
        return next((gob.x, gob.y) for _, gob, found in buttons if found.action == action)

    def money() -> int:
        # The game's own record is the one resource with a purse.
        return next(int(r.money) for r in scene.resources if hasattr(r, "money"))

    def clicks() -> Iterator[Point | None]:
        for action, price, (column, row) in PLAN:
            while money() < price:
                yield None
            plot = (40 * column + 20, 40 * row + 20)
            yield from [plot, button(action)] if action == "Upgrade" else [button(action), plot]

    plan = clicks()

    @scene.add_system
    def play(_: hv.World) -> None:
        if scene.steps % PAUSE_STEPS:
            return
        if point := next(plan, None):
            scene.input.click(*point)
        elif len(scene.query(hv.HitPoints)) < 3:
            scene.input.click(*button("Wave"))
