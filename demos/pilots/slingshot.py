"""Plays Slingshot: a full pull, on the low arc through the nearest critter."""

import math

import ecs_hyperview as hv

SPEED = 16.0
"""Of a pebble after a full pull, in pixels per step."""
FULL_PULL = 80
TURN = 200
"""Steps from one shot to the next."""


def pilot(scene: hv.Scene) -> None:
    def find(image: str) -> list[complex]:
        return [complex(gob.x, gob.y) for _, gob in scene.query(hv.Gob) if gob.image == image]

    @scene.add_system
    def play(_: hv.World) -> None:
        keys, time = scene.input, scene.steps % TURN - 20
        if not 0 <= time <= 40 or not (critters := find("critter.png")):
            return
        pouch = find("slingshot.png")[0] - 36j
        target, pull = min(critters, key=lambda at: (at.real // 100, at.imag)), 0j
        for _pass in range(3):
            pull = hv.math.rect(-FULL_PULL, low_arc(target - pouch - pull, scene.gravity[1]))
        hand = pouch + pull * min(time / 30, 1)
        keys.move_pointer(hand.real, hand.imag)
        keys.hold("mouse_left", time < 40)


def low_arc(way: complex, gravity: float) -> float:
    """The angle of the flatter of the two throws that cover this way."""
    square = SPEED * SPEED
    spare = square * square - gravity * (gravity * way.real * way.real - 2 * way.imag * square)
    return -hv.math.atan2(SPEED**2 - math.sqrt(max(spare, 0)), gravity * way.real)
