"""Plays the platformer: runs right, leaps where its route says, and stamps on the slimes."""

import ecs_hyperview as hv

TILE = 32
LEAPS = {
    # The column to jump from, and the column to come down in.
    25.0: 27.4,
    32.4: 37.0,
    38.4: 41.5,
    41.3: 47.3,
    56.4: 58.5,
    58.3: 59.8,
    60.1: 63.6,
    75.6: 80.4,
    80.2: 84.0,
    87.4: 91.5,
    91.2: 92.4,
    93.4: 95.5,
    95.2: 99.6,
}
NEAR_SHORE, FAR_SHORE = 49.4, 56.3
"""The columns between which the ferry goes."""
TITLE_STEPS = 45


def pilot(scene: hv.Scene) -> None:
    keys = scene.input
    landing: float | None = None
    slime: int | None = None

    def slime_ahead(hero: hv.Gob) -> int | None:
        for entity, gob, _path in scene.query(hv.Gob, hv.Spline, without=(hv.OneWay,)):
            if abs(gob.y - hero.y) < 1.5 * TILE and 0 < gob.x - hero.x < 3 * TILE:
                return entity
        return None

    def waits_for_ferry(column: float) -> bool:
        ferry = next(gob.x for _, gob, *_rest in scene.query(hv.Gob, hv.OneWay, hv.Spline)) / TILE
        if NEAR_SHORE - 0.5 < column < NEAR_SHORE + 0.5:
            return ferry > NEAR_SHORE + 2.5
        return NEAR_SHORE < column < FAR_SHORE and column > ferry + 1

    @scene.add_system
    def play(_: hv.World) -> None:
        nonlocal landing, slime
        heroes = list(scene.query(hv.Gob, hv.Character))
        if not heroes:
            is_title = any(text.text == "Play" for _, text in scene.query(hv.Text))
            if is_title and scene.steps == TITLE_STEPS:
                keys.tap("start")
            return
        _entity, gob, walker = heroes[0]
        column = gob.x / TILE
        if walker.on_ground and not keys.held("jump"):
            slime = slime_ahead(gob)
            landing = next((to for at, to in LEAPS.items() if 0 <= column - at < 0.5), None)
            keys.hold("jump", landing is not None or slime is not None)
            keys.steer("left", "right", 0 if waits_for_ferry(column) else 1)
            return
        keys.hold("jump", walker.vy < 0 or (walker.on_ground and not walker.was_jump))
        if slime is not None and scene.alive(slime):
            landing = scene.get(slime, hv.Gob).x / TILE
        miss = TILE if landing is None else landing * TILE - gob.x - 5 * walker.vx
        keys.steer("left", "right", max(-1, min(miss / 4, 1)))
