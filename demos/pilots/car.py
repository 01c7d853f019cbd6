"""Plays Car: full throttle, eased when the nose is high, and a tap of space after a roll."""

import math

import ecs_hyperview as hv


def pilot(scene: hv.Scene) -> None:
    @scene.add_system
    def play(_: hv.World) -> None:
        for _car, gob, physics in scene.query(hv.Gob, hv.Physics):
            if gob.image == "car.png":
                tilt = math.remainder(gob.angle, math.tau)
                scene.input.hold("right", scene.steps > 20 and tilt + 12 * physics.spin > -0.8)
                scene.input.hold("action", abs(tilt) > 1.4 and abs(physics.vx) < 0.3)
