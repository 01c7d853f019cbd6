"""Where particles are, worked out from their births alone.

Nothing is stored for a particle, and a step moves none. Its number gives its random draws, and
its age gives its place and look by formula, so any moment between two steps can be drawn.
"""

import functools
from typing import NamedTuple

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.emitter import Emitter, Span
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.core.world import STEP_SECONDS
from ecs_hyperview.geometry.arrays import Floats
from ecs_hyperview.graphics.pictures import Bitmap, Drawable
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.common.quad_layout import new_records
from ecs_hyperview.kernel.particles.flight import Flight
from ecs_hyperview.systems.render import BLEND_STYLES, blend_code

DOT_TEXELS = 32


class Batches(NamedTuple):
    """The columns of a table of batches, which `kernel/common/birth_layout.py` describes."""

    step: Floats
    particles: Floats
    first: Floats
    entity: Floats
    hud: Floats
    staggered: Floats
    x: Floats
    y: Floats
    heading: Floats
    z: Floats


BATCH_FIELDS = len(Batches._fields)


class ParticleParams(NamedTuple):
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
        return Emitter(**{name: getattr(self, name) for name in self._fields[:-1]})


def quads_of(flights: list[tuple[ParticleParams, Flight]], assets: Assets) -> Quads:
    records, start = new_records(sum(flight.count for _, flight in flights)), 0
    pictures: list[Drawable] = []
    for params, flight in flights:
        picture = None if params.image is None else assets.get(params.image)
        style = BLEND_STYLES[params.style]
        code = blend_code(style.blend, False) if params.additive else params.style
        aspect = picture.height / picture.width if picture else 0.0
        flight.write(records[start : start + flight.count], aspect, len(pictures), code)
        pictures.append(picture or _dot())
        start += flight.count
    return Quads.of(records, pictures, BLEND_STYLES)


@functools.cache
def _dot() -> Bitmap:
    """White, solid in the middle, and fading to nothing at the rim."""
    along = (np.arange(DOT_TEXELS) + 0.5) / DOT_TEXELS * 2 - 1
    inside = np.clip(2 - 2 * np.hypot(along, along[:, None]), 0, 1)
    pixels = np.full((DOT_TEXELS, DOT_TEXELS, 4), 255, np.uint8)
    pixels[..., 3] = np.rint(255 * inside * inside * (3 - 2 * inside))
    return Bitmap(pixels)


def _ends(span: Span) -> tuple[float, float]:
    first, last = span if isinstance(span, tuple | list) else np.broadcast_to(span, 2)
    return float(first), float(last)
