"""Planets and moons circle in depth: they pass behind the sun, and grow as they come near.

Play it with `hyperview demo orbits`. The up and down keys tip the whole system.
"""

import math
from pathlib import Path

import ecs_hyperview as hv


def build(seed: int = 0) -> hv.Scene:
    scene = hv.Scene(assets=Path(__file__).parent / "assets", title="Orbits", seed=seed)
    scene.spawn(hv.Gob("stars.png", 400, 300, z=-1000))
    scene.label("Up and down tip the orbits.", 16, 14)
    sun = scene.spawn(hv.Gob("sun.png", 400, 300), hv.Physics(mass=0, spin=0.003))

    def body(gob: hv.Gob, parent: int, radius: float, speed: float, phase: float) -> int:
        orbit = hv.Orbit(parent, radius=radius, speed=speed, phase=phase, tilt=1.1)
        return scene.spawn(gob, orbit, hv.Perspective(700))

    for image, radius, moons, phase in (
        ("planet1.png", 135, 1, 1.0),
        ("planet2.png", 255, 2, 3.4),
        ("planet3.png", 345, 0, 0.2),
    ):
        planet = body(hv.Gob(image, scale=0.75), sun, radius, 30 / hv.math.pow(radius, 1.5), phase)
        for moon in range(1, moons + 1):
            body(hv.Gob("moon.png", scale=0.5), planet, 30 + 18 * moon, 0.07 / moon, 2.0 * moon)
        for dot in range(radius // 2):
            track = hv.Gob(hv.disc(1, (130, 160, 230)), opacity=0.6)
            body(track, sun, radius, 0, dot * math.tau / (radius // 2))
    for _ in range(150):
        radius = scene.random.randint(180, 212)
        rock = hv.Gob("rock5.png", scale=scene.random.uniform(0.05, 0.14), angle=radius)
        body(rock, sun, radius, 30 / hv.math.pow(radius, 1.5), scene.random.uniform(0, math.tau))

    @scene.add_system
    def tip(world: hv.World) -> None:
        if change := 0.02 * scene.input.axis("down", "up"):
            for _, orbit in scene.query(hv.Orbit):
                orbit.tilt = min(max(orbit.tilt + change, 0.05), 1.5)

    return scene


if __name__ == "__main__":
    build().run()
