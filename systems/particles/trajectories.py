"""Where particles are, worked out from their births alone.

Nothing is stored for a particle, and a step moves none. Its number gives its random draws, and
its age gives its place and look by formula, so any moment between two steps can be drawn.
"""

import functools
import math
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.emitter import Emitter, Span
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.core.world import STEP_SECONDS
from ecs_hyperview.geometry.arrays import Floats, Ints, owners_of, spread
from ecs_hyperview.graphics.pictures import Bitmap
from ecs_hyperview.graphics.quads import Quads, premultiply
from ecs_hyperview.systems.render import BLEND_STYLES

DOT_TEXELS = 32

LEAST_DRAG = 1e-7
"""Less drag than this is flown as none, where the formula with drag would divide by nothing."""


class Batches(NamedTuple):
    """Groups of particles that were born in one step at one place: a table's columns."""

    step: Floats
    particles: Floats
    first: Floats
    """The number of the group's first particle."""
    entity: Floats
    hud: Floats
    staggered: Floats
    """1 if births are scattered over the step, so that a stream shows no rings."""
    x: Floats
    y: Floats
    heading: Floats
    z: Floats


BATCH_FIELDS = len(Batches._fields)


@dataclass(frozen=True, slots=True)
class ParticleParams:
    """The fields of an Emitter that its particles keep for life, in one hashable form."""

    image: ImageRef | None
    life_seconds: tuple[float, float]
    speed: tuple[float, float]
    spread: float
    radius: float
    size: tuple[float, float]
    colors: tuple[tuple[int, ...], ...]
    opacity: tuple[float, float]
    spin: float
    gravity: tuple[float, float]
    drag: float
    additive: bool
    style: int
    """A place in BLEND_STYLES, from the Material of the entity."""

    @classmethod
    def of(cls, emitter: Emitter, style: int) -> "ParticleParams":
        return cls(
            emitter.image,
            _ends(emitter.life_seconds),
            _ends(emitter.speed),
            float(emitter.spread),
            float(emitter.radius),
            _ends(emitter.size),
            tuple(map(rgba, emitter.colors)),
            _ends(emitter.opacity),
            float(emitter.spin),
            _ends(emitter.gravity),
            float(emitter.drag),
            bool(emitter.additive),
            style,
        )

    @property
    def longest_steps(self) -> float:
        return max(self.life_seconds) / STEP_SECONDS

    def emitter(self) -> Emitter:
        """The inverse of `of`."""
        return Emitter(**{field.name: getattr(self, field.name) for field in fields(self)[:-1]})


@dataclass(frozen=True, slots=True)
class LiveParticles:
    """The living particles of one ParticleParams. Each array has one row a particle."""

    batch: Batches
    """The batch that each was born in."""
    x: Floats
    y: Floats
    angle: Floats
    spent: Floats
    """The share of its life that has gone."""


def evaluate(params: ParticleParams, table: Floats, now: float) -> LiveParticles:
    """The particles of a table (batches, BATCH_FIELDS) at the moment `now`, in steps."""
    batches = Batches(*table.T)
    counts = batches.particles.astype(np.int64)
    owners, draws = owners_of(counts), _draws(spread(batches.first.astype(np.int64), counts))
    age = np.maximum(now - batches.step[owners] - draws[0] * batches.staggered[owners], 0)
    spent = age * STEP_SECONDS / _mix(params.life_seconds, draws[1])
    living = np.flatnonzero(spent < 1)
    batch = Batches(*table.T.take(owners[living], axis=1))
    age, (speed, aim, bearing, distance, spin) = age[living], draws[2:7].take(living, axis=1)

    # Each step adds gravity to the velocity, takes drag off it, and moves by it.
    if params.drag < LEAST_DRAG:
        coasted, fallen = age, age * (age + 1) / 2
    else:
        ratio = (1 - params.drag) / params.drag
        coasted = ratio * (1 - (1 - params.drag) ** age)
        fallen = ratio * (age - coasted)
    heading = batch.heading + (aim - 0.5) * params.spread
    reach = _mix(params.speed, speed) * coasted
    x = batch.x + reach * np.cos(heading) + params.gravity[0] * fallen
    y = batch.y + reach * np.sin(heading) + params.gravity[1] * fallen
    if params.radius:
        x += params.radius * np.sqrt(distance) * np.cos(bearing * math.tau)
        y += params.radius * np.sqrt(distance) * np.sin(bearing * math.tau)
    return LiveParticles(batch, x, y, heading + (2 * spin - 1) * params.spin * age, spent[living])


def quads_of(params: ParticleParams, particles: LiveParticles, assets: Assets) -> Quads:
    picture = None if params.image is None else assets.get(params.image)
    width = _mix(params.size, particles.spent)[:, None]
    angle = particles.angle if picture else np.zeros(len(width))
    across = np.stack([np.cos(angle), np.sin(angle)], axis=1) * width
    down = across[:, ::-1] * (-1, 1) * (picture.height / picture.width if picture else 1)
    origin = np.stack([particles.x, particles.y], axis=1) - (across + down) / 2
    stops = np.linspace(0, 1, len(params.colors))
    tint = np.stack(
        [np.interp(particles.spent, stops, ramp) for ramp in np.array(params.colors).T], 1
    )
    batch = particles.batch
    quads = Quads.build(
        [picture or _dot()], 0, origin, across, down, z=batch.z, entity=batch.entity, hud=batch.hud
    )
    quads.color = premultiply(tint, _mix(params.opacity, particles.spent))
    if params.additive:
        quads.color[:, 3] = 0
    style = BLEND_STYLES[params.style]
    return quads.styled(replace(style, lit=False) if params.additive else style)


@functools.cache
def _dot() -> Bitmap:
    """White, solid in the middle, and fading to nothing at the rim."""
    along = (np.arange(DOT_TEXELS) + 0.5) / DOT_TEXELS * 2 - 1
    inside = np.clip(2 - 2 * np.hypot(along, along[:, None]), 0, 1)
    pixels = np.full((DOT_TEXELS, DOT_TEXELS, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(255 * inside * inside * (3 - 2 * inside))
    return Bitmap(pixels)


def _draws(numbers: Ints) -> Floats:
    """(8, n) uniform draws from 0 to 1 that depend only on each particle's number: SplitMix64."""
    bits = (numbers[:, None] * 2 + (1, 2)).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return np.asarray(np.ascontiguousarray(bits.view(np.uint16).T) / 65536)


def _mix(ends: tuple[float, float], share: Floats) -> Floats:
    return ends[0] + (ends[1] - ends[0]) * share


def _ends(span: Span) -> tuple[float, float]:
    first, last = span if isinstance(span, tuple | list) else np.broadcast_to(span, 2)
    return float(first), float(last)
