"""Plays the dungeon: takes the cheapest way to the nearest gem, digging, and strikes at ghouls."""

import ecs_hyperview as hv

DIGGING = 3
"""How many steps over open floor a cell of rock is worth."""
TOO_NEAR = 46
"""Pixels."""


def pilot(scene: hv.Scene) -> None:
    keys, (level,) = scene.input, hv.loaded_levels(scene)
    tile, (width, height) = level.tile_size[0], level.size
    route: list[complex] = []

    def places(image: str) -> list[complex]:
        gobs = (gob for _, gob, _outline in scene.query(hv.Gob, hv.Outline))
        return [complex(gob.x, gob.y) for gob in gobs if gob.image == image]

    def cost(x: float, y: float) -> int:
        wall = level.tile_at(x, y, "walls")
        return 1 if wall is None else DIGGING if wall.value == "#" else 0

    def plan(start: complex, goal: complex) -> list[complex]:
        across, down = range(0, int(width), int(tile)), range(0, int(height), int(tile))
        grid = hv.Grid([[cost(x, y) for x in across] for y in down], tile)
        path = grid.path((start.real, start.imag), (goal.real, goal.imag)) or []
        return [complex(*point) for point in path]

    @scene.add_system
    def play(_: hv.World) -> None:
        (here,), gems = places("miner.png"), places("gem.png")
        if route and hv.math.length(route[0] - here) < 7:
            del route[0]
        if gems and (
            not route or route[-1] not in gems or hv.math.length(route[0] - here) > 2 * tile
        ):
            route[:] = plan(here, min(gems, key=lambda gem: hv.math.length(gem - here)))
        way = route[0] - here if route else 0j
        strike = bool(route) and cost(route[0].real, route[0].imag) > 1
        threat = min(
            (ghoul - here for ghoul in places("ghoul.png")), key=hv.math.length, default=None
        )
        if threat is not None and hv.math.length(threat) < TOO_NEAR:
            # A light touch turns the miner, and brings it no nearer.
            way, strike = 0.3 * threat / (hv.math.length(threat) or 1), True
        way /= max(hv.math.length(way), 1)
        keys.steer("left", "right", way.real)
        keys.steer("up", "down", way.imag)
        keys.hold("action", strike)
