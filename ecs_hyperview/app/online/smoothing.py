"""Draws what a rollback has moved as gliding to its right place. It changes no state."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ecs_hyperview.app.layers import Layers
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.camera import Camera
from ecs_hyperview.systems.render import Stage

HALF_LIFE_SECONDS = 0.04
LONGEST_SHARE = 0.25
"""Of the picture's shorter side. A longer correction is drawn at once, as a teleport is."""
LEAST_PIXELS = 0.1


class Corrections:
    """A world resource: how far from its place each Gob is still drawn."""

    __transient__ = True

    def __init__(self, world: World) -> None:
        self.entities: Ints = np.zeros(0, np.int64)
        """In order."""
        self.offsets: Floats = np.zeros((0, 2))
        self._stage = world.resource(Stage)
        self._stage.add_filter(self._shift, order=-1)

    def add(self, entities: Ints, offsets: Floats, camera: complex) -> None:
        merged, rows = np.unique(np.concatenate([self.entities, entities]), return_inverse=True)
        total = np.zeros((len(merged), 2))
        np.add.at(total, rows, np.concatenate([self.offsets, offsets]))
        self.entities, self.offsets = merged, total
        self._stage.camera_offset += camera

    def fade(self, seconds: float) -> None:
        share, stage = 0.5 ** (seconds / HALF_LIFE_SECONDS), self._stage
        kept = np.abs(self.offsets).max(axis=1, initial=0) * share > LEAST_PIXELS
        self.entities, self.offsets = self.entities[kept], self.offsets[kept] * share
        stage.camera_offset *= share if abs(stage.camera_offset) > LEAST_PIXELS else 0

    def _shift(self, world: World, view: Viewpoint, quads: Quads) -> Quads:
        if not len(self.entities) or view.fraction == 1:  # A screenshot shows the state itself.
            return quads
        rows = np.searchsorted(self.entities, quads.entity).clip(max=len(self.entities) - 1)
        moved = self.entities[rows] == quads.entity
        return replace(quads, origin=quads.origin + self.offsets[rows] * moved[:, None])


@contextmanager
def corrected(layers: Layers, drawn: bool) -> Iterator[None]:
    """Notes how the block moves the top scene's Gobs and camera."""
    if not drawn:
        yield
        return
    scene = layers.top
    camera, (entities, places) = scene.resource(Camera), _places(scene)
    looked_at, gobs = complex(camera.x, camera.y), list(scene.table(Gob).columns[0])
    yield
    if layers.top is not scene:
        return
    longest = min(scene.resource(Settings).size) * LONGEST_SHARE / camera.zoom
    entities_now, places_now = _places(scene)
    both, before, after = np.intersect1d(entities, entities_now, True, return_indices=True)
    offsets = places[before] - places_now[after]
    lengths, now = np.abs(offsets).max(axis=1, initial=0), scene.table(Gob).columns[0]
    moved = np.flatnonzero((lengths > LEAST_PIXELS) & (lengths < longest))
    # An id that was given out after the rollback's step may belong to something else now.
    rows = moved[np.array([gobs[before[n]] is now[after[n]] for n in moved], bool)]
    panned = looked_at - complex(camera.x, camera.y)
    corrections = scene.find_resource(Corrections) or scene.add_resource(Corrections(scene))
    corrections.add(both[rows], offsets[rows], panned if abs(panned) < longest else 0)


def _places(scene: World) -> tuple[Ints, Floats]:
    places = np.array(scene.query(Gob).read(Gob, "x", "y"), float).T
    return np.array(scene.table(Gob).entities, np.int64), places
