"""Plays Asteroids: shoots the most pressing rock, and gets out of the way of the rest."""

import math
from dataclasses import dataclass

import ecs_hyperview as hv

SHOT_SPEED = 12
"""Pixels per step."""
TURN = 0.08
"""Radians per step."""
MIDDLE = 400 + 300j


@dataclass
class Sighting:
    """A rock as seen from the ship. Vectors are complex numbers."""

    offset: complex
    velocity: complex
    radius: float

    @property
    def lead(self) -> complex:
        """Where a shot would meet it."""
        aim = self.offset
        for _ in range(3):
            aim = self.offset + self.velocity * hv.math.length(aim) / SHOT_SPEED
        return aim

    def steps_to_impact(self, drift: complex) -> float:
        """Roughly when it will hit a ship that moves by `drift`; 1000 if it will not."""
        closing = self.velocity - drift
        steps = max(
            0,
            -(self.offset * closing.conjugate()).real
            / (hv.math.pow(hv.math.length(closing), 2) + 1e-9),
        )
        if hv.math.length(self.offset + closing * steps) > self.radius + 32:
            return 1000
        return (hv.math.length(self.offset) - self.radius - 24) / (hv.math.length(closing) + 1e-9)


def pilot(scene: hv.Scene) -> None:
    keys = scene.input

    @scene.add_system
    def play(_: hv.World) -> None:
        ships = [row for row in scene.query(hv.Gob, hv.Physics) if row[1].image == "ship.png"]
        if not ships:
            keys.tap("start")
            return
        _entity, ship, body = ships[0]
        place, drift = complex(ship.x, ship.y), complex(body.vx, body.vy)
        rocks = [
            Sighting(
                complex(gob.x, gob.y) - place, complex(rock.vx, rock.vy), 50 * math.sqrt(rock.mass)
            )
            for _, gob, rock, _points in scene.query(hv.Gob, hv.Physics, hv.HitPoints)
        ]
        if not rocks:
            keys.hold("action", False)
            keys.hold("up", False)
            keys.steer("left", "right", 0)
            return

        heading = hv.math.rect(1, ship.angle)

        def urgency(rock: Sighting) -> float:
            turning = abs(hv.math.phase(rock.lead / heading)) / TURN
            return min(rock.steps_to_impact(drift), 70 + hv.math.length(rock.lead) / 8) + turning

        def in_sights(rock: Sighting) -> bool:
            aim = rock.lead / heading
            return 0 < aim.real < 560 and abs(aim.imag) < rock.radius

        target = min(rocks, key=urgency)
        keys.steer("left", "right", max(-1, min(hv.math.phase(target.lead / heading) / TURN, 1)))
        keys.hold("action", any(map(in_sights, rocks)))
        safe = all(rock.steps_to_impact(drift + heading) > 70 for rock in rocks)
        inward = hv.math.length(place + 40 * (drift + heading) - MIDDLE) < 200
        keys.hold(
            "up",
            safe and (inward or hv.math.length(target.lead) > 400) and hv.math.length(drift) < 1.5,
        )
