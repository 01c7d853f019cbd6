"""Pick things up by their very pixels, and drag them about.

Play it with `hyperview demo picking`. A click between the slingshot's arms finds what is behind.
"""

import math
from pathlib import Path

import ecs_hyperview as hv

THINGS = ("planet2", "crate", "slingshot", "planet3", "car", "critter", "wheel", "ship", "flag")


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=Path(__file__).parent / "assets", title="Picking", seed=seed)
    scene.spawn(hv.Gob("sky.png", 400, 300, z=-1))
    for index, name in enumerate(THINGS):
        x, y = 190 + index % 3 * 210, 170 + index // 3 * 150
        gob = hv.Gob(f"{name}.png", x, y, scale=1.4, angle=scene.random.uniform(-0.4, 0.4))
        scene.spawn(gob, hv.Outline(), hv.Pickable())

    def caption() -> str:
        if scene.selected is None:
            return "Click to select, and drag to move."
        return f"Selected: {scene.get(scene.selected, hv.Gob).image}. The wheel turns it."

    scene.label(caption, 16, 14, stroke=2)

    @scene.on(hv.Selected)
    def lift(event: hv.Selected) -> None:
        scene.get(event.entity, hv.Gob).z = max(gob.z for _, gob in scene.query(hv.Gob)) + 1
        scene.tween(event.entity, 0.25, scale=1.9, ease=hv.Ease.BACK)

    @scene.on(hv.Deselected)
    def drop(event: hv.Deselected) -> None:
        scene.tween(event.entity, 0.4, scale=1.4, ease=hv.Ease.BOUNCE)

    @scene.add_system
    def handle(world: hv.World) -> None:
        drag, hovered = scene.input.drag, scene.input.hovered
        for entity, gob, pickable in scene.query(hv.Gob, hv.Pickable):
            gob.tint = (
                (255, 255, 255) if entity == hovered or pickable.selected else (205, 210, 225)
            )
            if drag and drag.entity == entity:
                gob.x, gob.y = drag.target
            if pickable.selected:
                gob.angle += 0.1 * scene.input.wheel

    return scene


def pilot(scene: hv.Scene) -> None:
    """Drags one thing after another into a ring."""

    @scene.add_system
    def arrange(world: hv.World) -> None:
        turn, moment = divmod(scene.steps, 50)
        _, gob, _ = list(scene.query(hv.Gob, hv.Pickable))[turn % len(THINGS)]
        keys, angle = scene.input, turn * math.tau / len(THINGS) + turn // len(THINGS)
        if moment == 0:
            keys.move_pointer(gob.x, gob.y + 10)
        else:
            x, y = 400 + 230 * hv.math.cos(angle), 320 + 190 * hv.math.sin(angle)
            keys.move_pointer(0.9 * keys.pointer[0] + 0.1 * x, 0.9 * keys.pointer[1] + 0.1 * y)
        keys.hold("mouse_left", moment < 45)


if __name__ == "__main__":
    build().run(pilot=pilot)
