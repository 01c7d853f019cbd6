"""Plays Emberdeep from the title to the end."""

import numpy as np

import ecs_hyperview as hv
from ecs_hyperview.demos.emberdeep import parts
from ecs_hyperview.demos.emberdeep.parts import Cave, Foe, Hero, Loot, Run, Shot, place, unit, xy


def pilot(scene: hv.Scene) -> None:
    cave, routes = scene.find_resource(Cave), {}
    if cave:
        plan = (parts.ART / f"cave{cave.number}.txt").read_text("utf-8").split()
        costs = [[0 if sign == "X" else 2 if sign in "#*h" else 1 for sign in row] for row in plan]
        grid = hv.Grid(costs, tile_size=parts.CELL)

    @scene.add_system
    def play(_: hv.World) -> None:
        if hv.ui.active(scene) and scene.steps % 10 == 0 and not hv.ui.find(scene, "again"):
            scene.input.tap("enter")  # In the shop, this buys until only "Go down" is left.
        for mole, hero in scene.query(Hero) if scene.steps % 4 == 0 else ():
            at, keys = place(scene, mole), scene.input.player(hero.player)
            if scene.steps % 20 == 0 or mole not in routes:
                routes[mole] = next_stop(scene, grid, hero, at)
            danger = threat(scene, at)
            way = unit(unit(routes[mole] - at) + danger * (1 + 0.6j))
            keys.steer("left", "right", way.real)
            keys.steer("up", "down", way.imag)
            keys.hold("fire", not hv.ui.active(scene))
            keys.hold("bomb", scene.steps >= hero.bomb_at and hv.math.length(danger) > 0.5)


def next_stop(scene: hv.Scene, grid: hv.Grid, hero: Hero, at: complex) -> complex:
    wanted = ("gem", "heart") if hero.hearts < scene.resource(Run).hearts else ("gem",)
    loot = [place(scene, it) for it, loot in scene.query(Loot) if loot.kind in wanted]
    near = [spot for spot in loot if hv.math.length(spot - at) < 130 and grid.walkable(*xy(spot))]
    goal = min(near or parts.goals(scene), key=lambda spot: hv.math.length(spot - at), default=at)
    route = grid.path(xy(at), xy(goal), diagonal=True) or ()
    return complex(*route[2]) if len(route) > 3 else goal


def threat(scene: hv.Scene, at: complex) -> complex:
    """The way out of harm, and longer the nearer that is."""
    push = 0j
    for kind, reach in ((Foe, 110), (hv.StateMachine, 290), (Shot, 80)):
        rows = scene.query(hv.Gob, kind)
        x, y = rows.read(hv.Gob, "x", "y")
        gaps = at - (x + 1j * y)
        weights = np.maximum(1 - hv.math.length(gaps) / reach, 0) / np.maximum(
            hv.math.length(gaps), 1
        )
        if kind is Shot:
            weights *= [shot.hostile for _, shot in scene.query(Shot)]
        for n in np.flatnonzero(weights):
            weights[n] *= parts.in_sight(scene, at, at - gaps[n])
        push += 4 * complex((gaps * weights).sum())
    return push
