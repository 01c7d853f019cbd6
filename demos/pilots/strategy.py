"""Plays the strategy game with keys and mouse: mines, builds, and then marches on each lair."""

from collections.abc import Iterator

import ecs_hyperview as hv

PAUSE_STEPS = 10
"""Between its moves, so that they can be followed."""
PLOTS = {"barracks": [(640, 1300), (640, 1440)], "turret": [(500, 1220)]}
OPENING = ["worker"] * 6 + ["barracks"] + ["worker"] * 6 + ["knight", "archer"] * 2
SHOPPING = [*OPENING, "turret", "barracks", *["knight", "archer"] * 200]
LARGE_ARMY = 26
"""It sets out with this many."""


def pilot(scene: hv.Scene) -> None:
    keys = scene.input

    def places(*names: str) -> list[tuple[float, float]]:
        rows = scene.query(hv.Gob, hv.FromPrefab)
        return [(gob.x, gob.y) for _, gob, origin in rows if origin.name in names]

    def point_on_map(x: float, y: float) -> None:
        minimap, _ = next(iter(scene.query(hv.View)))
        keys.move_pointer(*scene.camera.to_hud(x, y, view=minimap), screen=True)

    def send_workers() -> Iterator[None]:
        x, y = places("worker")[0]
        keys.move_pointer(x - 30, y - 30)
        keys.press("mouse_left")
        yield
        keys.move_pointer(x + 30, y + 110)
        yield
        keys.release("mouse_left")
        yield
        keys.move_pointer(*places("gold")[0])
        keys.tap("mouse_right")
        yield

    def attack() -> Iterator[None]:
        keys.tap("army")
        yield
        point_on_map(*places("lair")[0])
        keys.tap("mouse_right")
        yield
        army = sorted(places("knight", "archer"))
        point_on_map(*army[len(army) // 2])
        keys.tap("mouse_left")
        yield

    def moves() -> Iterator[None]:
        yield from send_workers()
        plots = {name: iter(spots) for name, spots in PLOTS.items()}
        buttons = {button.action: button for _, button in scene.query(hv.Button)}
        for name in SHOPPING:
            while not buttons[name].enabled:
                yield
            keys.tap(name)
            yield
            if name in plots:
                plot = next(plots[name])
                while plot not in places(name):
                    keys.click(*plot)
                    yield
            if len(places("knight", "archer")) >= LARGE_ARMY and places("lair"):
                yield from attack()

    plan = moves()

    @scene.add_system
    def play(_: hv.World) -> None:
        if scene.steps % PAUSE_STEPS == 0:
            next(plan, None)
