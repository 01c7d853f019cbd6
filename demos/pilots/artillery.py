"""Plays both sides of Artillery: lobs shells at the other tank, and slightly misjudges the wind."""

import ecs_hyperview as hv

FASTEST = 15
ELEVATIONS = (0.8, 1.15, 1.05, 1.2)
"""Radians. Each is used for 500 steps."""


def pilot(scene: hv.Scene) -> None:
    @scene.add_system
    def play(_: hv.World) -> None:
        keys = scene.input
        arrow, charge = next(
            (gob, bar.value or 0)
            for _, gob, bar in scene.query(hv.Gob, hv.Bar)
            if gob.image == "marker.png"
        )
        barrels = [gob for _, gob in scene.query(hv.Gob) if gob.image == "barrel.png"]
        rise, fire = 0.0, False
        if arrow.visible and len(barrels) == 2 and scene.steps > 30:
            own, other = sorted(barrels, key=lambda gob: abs(gob.x - arrow.x))
            way = hv.math.rect(1, own.angle)
            wanted = ELEVATIONS[scene.steps // 500 % len(ELEVATIONS)]
            rise = 0 if charge else wanted + hv.math.phase(complex(abs(way.real), way.imag))
            wind = next(leaves.gravity[0] for _, leaves in scene.query(hv.Emitter)) / 3.3
            start = complex(own.x, own.y) + 28 * way
            end = landing(start, FASTEST * charge * way, complex(wind, scene.gravity[1]), other.y)
            fire = abs(rise) < 0.02 and (charge < 0.3 or (other.x - end) * way.real > 0)
        keys.hold("up", rise >= 0.02)
        keys.hold("down", rise <= -0.02)
        keys.hold("space", fire)


def landing(place: complex, velocity: complex, pull: complex, level: float) -> float:
    """The x at which a shell comes down to a level."""
    while velocity.imag < 0 or place.imag < level:
        velocity += pull
        place += velocity
    return place.real
