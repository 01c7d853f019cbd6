"""The particles that are in the air."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.emitter import Emitter
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.hud import Parallax
from ecs_hyperview.components.rules import CHECKED, check, is_point, is_whole
from ecs_hyperview.core.world import STEP_SECONDS, World
from ecs_hyperview.geometry.arrays import Floats, Mask
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.fields.batches.emitting import Births
from ecs_hyperview.kernel.particles.flight import Flight
from ecs_hyperview.systems.particles.groups import EmitterGroups
from ecs_hyperview.systems.particles.trajectories import (
    BATCH_FIELDS,
    Batches,
    ParticleParams,
    quads_of,
)
from ecs_hyperview.systems.render import (
    BLEND_STYLES,
    Stage,
    copy_shifts,
    hud_entities,
    parallax_layers,
)

MAX_PARTICLES = 200_000
"""While this many are in the air, no more are born."""

_PLAIN = Emitter()
"""Its fields need no check."""
_MAX_WHOLE = 2**53
_STYLES_KEPT = 256
_FARTHEST = 1e100
"""Pixels. Above any birthplace that finite fields can give."""


class Particles:
    """A saved world resource, and a source of the stage. Its length is the particles alive."""

    def __init__(self, world: World) -> None:
        self._world = world
        # For each ParticleParams, the rows of a table of batches end to end, oldest first.
        self._batches: dict[ParticleParams, array[float]] = {}
        self._births = Births((Gob, Emitter), self._size_of, MAX_PARTICLES)
        self._groups = EmitterGroups(world, self.check_image)
        self._styles: dict[object, tuple[Emitter, ParticleParams]] = {}
        # For each Emitter under a Parallax: its drift and its period, each sideways and down.
        # Its particles go on by these once it has been despawned.
        self._scrolling: dict[int, list[float]] = {}

    def __len__(self) -> int:
        now = float(self._world.steps)
        return sum(
            Flight(params, _table(batches), now, STEP_SECONDS, None).count
            for params, batches in self._batches.items()
        )

    def __bool__(self) -> bool:
        return True

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if not self._batches:
            return
        assets, now, flights = world.resource(Assets), world.steps - 1.0 + view.fraction, []
        for params, batches in self._batches.items():
            if params.image is None or assets.ready(params.image):
                flight = Flight(params, _table(batches), now, STEP_SECONDS, view.layers)
                if flight.count:
                    flights.append((params, flight))
        if not flights:
            return
        quads = quads_of(flights, assets)
        if self._scrolling or world.resource(Stage).gobs.layered:
            emitted = np.concatenate([flight.emitted() for _, flight in flights])
            yield from self._with_parallax(view, quads, emitted)
        else:
            yield quads

    def burst(self, x: float, y: float, count: int, style: dict[str, Any], hud: bool) -> None:
        """Throws `count` particles from a point, all at once. `style` is an Emitter's fields."""
        if not (is_point((x, y)) and is_whole(count) and count >= 0):
            raise ValueError(f"burst takes a finite point and a whole count, not {x, y, count}")
        world, (emitter, params) = self._world, self._checked(style)
        self.check_image(emitter)
        if (count := min(int(count), self._births.room)) > 0:
            gob = Gob(None, x, y)
            row = self._births.burst(world.steps, world.next_entity, gob, emitter, count, bool(hud))
            self._add(params, row)

    def _checked(self, style: dict[str, Any]) -> tuple[Emitter, ParticleParams]:
        """A game throws a few styles over and over, so those without a mutable value are kept."""
        frozen: Any = {name: tuple(it) if type(it) is list else it for name, it in style.items()}
        key: Any = tuple(frozen.items())
        try:
            return self._styles[key]
        except KeyError:
            if len(self._styles) >= _STYLES_KEPT:
                self._styles.clear()
        except TypeError:
            key = None
        _check("burst", Emitter(**style))
        emitter = Emitter(**frozen)
        self._styles[key] = checked = emitter, ParticleParams.of(emitter, 0)
        return checked

    def emit(self) -> None:
        """Gives birth to a step's particles at every active Emitter."""
        world, births = self._world, self._births
        numbers, table = self._groups.numbers(), world.table(Gob, Emitter)
        if not table.entities:
            return
        before, on_hud = (births.born, births.room), hud_entities(world)
        batches, groups = births.stream(table, numbers, on_hud, world.steps, world.step_seconds)
        if len(batches) and not np.abs(batches).max() < _FARTHEST:
            births.born, births.room = before
            for entity, gob, _ in world.query(Gob, Emitter):
                check(entity, gob)
        rows: dict[float, list[int]] = {}
        for row, group in enumerate(groups.tolist()):
            rows.setdefault(group, []).append(row)
        for group, chosen in rows.items():
            self._add(self._groups.params[int(group)], batches.take(chosen, axis=0))

    def expire(self) -> None:
        """Forgets the batches whose last particle has died."""
        for params, batches in list(self._batches.items()):
            oldest = self._world.steps - 1 - params.longest_steps
            starts = range(0, len(batches), BATCH_FIELDS)
            end = BATCH_FIELDS * bisect_left(starts, oldest, key=batches.__getitem__)
            self._births.room += int(math.fsum(batches[1:end:BATCH_FIELDS]))
            del batches[:end]
            if not batches:
                del self._batches[params]
        if self._scrolling or self._world.table(Parallax).entities:
            self._note_scrolling()

    def save_state(self) -> dict[str, Any]:
        groups = [
            [params.emitter(), _table(batches), params.style]
            for params, batches in self._batches.items()
        ]
        scrolling = [[entity, *numbers] for entity, numbers in sorted(self._scrolling.items())]
        return {"born": self._births.born, "groups": groups, "scrolling": scrolling}

    def load_state(self, data: Mapping[str, Any]) -> None:
        loaded: dict[ParticleParams, array[float]] = {}
        held, born = 0, data["born"]
        for emitter, rows, style in data["groups"]:
            _check("saved particles", emitter)
            self.check_image(emitter)
            table = np.asarray(rows, float)
            if not (_is_valid(table) and style in range(len(BLEND_STYLES))):
                raise ValueError("saved particles: a table is empty or holds a bad number")
            loaded.setdefault(ParticleParams.of(emitter, int(style)), array("d")).frombytes(
                table.tobytes()
            )
            held += int(Batches(*table.T).particles.sum())
        if held > MAX_PARTICLES or not (is_whole(born) and 0 <= born < _MAX_WHOLE):
            raise ValueError("saved particles: there are too many")
        scrolling = np.array(data["scrolling"], float).reshape(-1, 5)
        if not (np.abs(scrolling) < _FARTHEST).all() or (scrolling[:, 3:] < 0).any():
            raise ValueError("saved particles: their parallax holds a bad number")
        self._batches, self._births.born, self._births.room = loaded, born, MAX_PARTICLES - held
        self._scrolling = {int(entity): numbers for entity, *numbers in scrolling.tolist()}

    def _add(self, params: ParticleParams, batches: Floats) -> None:
        self._batches.setdefault(params, array("d")).frombytes(batches.tobytes())

    def _note_scrolling(self) -> None:
        world, gobs = self._world, self._world.resource(Stage).gobs
        emitters, before = world.table(Gob, Emitter).entities, self._scrolling
        layers = parallax_layers(world) if emitters or before else {}
        live = {entity: layers[entity] for entity in (*emitters, *before) if entity in layers}
        self._scrolling = {}
        if gone := [entity for entity in before if not world.find(entity, Gob)]:
            tables = [Batches(*_table(batches).T).entity for batches in self._batches.values()]
            flying = np.intersect1d(gone, np.concatenate([[], *tables]))
            self._scrolling = {int(entity): before[int(entity)] for entity in flying}
        if carriers := {it for it, layer in live.values() if layer.repeat_x or layer.repeat_y}:
            for (
                carrier
            ) in carriers:  # Waits, so that the state does not depend on the disk's speed.
                if (image := world.get(carrier, Gob).image) is not None:
                    world.resource(Assets).get(image)
            gobs.update()
        for entity, (carrier, layer) in live.items():
            period = gobs.periods.get(entity, (0, 0)) if carrier in carriers else (0, 0)
            drift = 1 - layer.x, 1 - (layer.x if layer.y is None else layer.y)
            self._scrolling[entity] = [*map(float, drift), *map(float, period)]

    def _with_parallax(self, view: Viewpoint, quads: Quads, emitted: Mask) -> Iterator[Quads]:
        """The particles of an Emitter scroll and repeat with its Gob. A burst has no Gob."""
        gobs, layers = self._world.resource(Stage).gobs, dict(self._scrolling)
        layered: Any = gobs.layered and np.intersect1d(quads.entity[emitted], gobs.layered)
        if poses := gobs.poses(view, layered, np.inf, copies=False):
            for entity, drift in zip(poses.entity.tolist(), poses.drift, strict=True):
                layers[entity] = [*drift, *gobs.periods.get(entity, (0, 0))]
        scrolled = emitted & np.isin(quads.entity, list(layers))
        yield quads.take(np.flatnonzero(~scrolled))
        for entity in np.unique(quads.entity[scrolled]).tolist():
            own = quads.take(np.flatnonzero(emitted & (quads.entity == entity)))
            drift, period = np.reshape(layers[entity], (2, 2))
            own.origin += drift * view.parallax_shift(0, 0) * ~own.hud[:, None]
            if period.any():
                (low, high), rect = own.bounds(), view.hud_rect if own.hud[0] else view.rect
                shifts = copy_shifts(low.min(axis=0), high.max(axis=0), period, rect)
                shifts, count = shifts[: MAX_PARTICLES // len(own)], len(own)
                own = own.take(np.tile(np.arange(count), len(shifts)))
                own.origin += shifts.repeat(count, axis=0)
            yield own

    def _size_of(self, gob: Gob) -> tuple[float, float]:
        """Waits for a picture that is loading, so that births do not depend on the disk's speed."""
        width = height = 0.0
        if gob.image is not None and tuple(gob.anchor) != (0.5, 0.5):
            picture = self._world.resource(Assets).get(gob.image)
            width, height = picture.width, picture.height
        return (
            width if gob.width is None else gob.width,
            height if gob.height is None else gob.height,
        )

    def check_image(self, emitter: Emitter) -> None:
        """Raises if the emitter's image is missing or unreadable."""
        if emitter.image is not None:
            self._world.resource(Assets).check(emitter.image)


def _check(where: str, emitter: Emitter) -> None:
    for name, rule in CHECKED[Emitter].items():
        value = getattr(emitter, name)
        if value is not getattr(_PLAIN, name) and not rule.allows(value):
            raise ValueError(f"{where}: {name} is {value!r}; it must be {rule.wanted}")


def _table(batches: "array[float]") -> Floats:
    return np.array(batches).reshape(-1, BATCH_FIELDS)


def _is_valid(table: Floats) -> bool:
    if table.shape[1:] != (BATCH_FIELDS,) or not (table.size and np.abs(table).max() < _FARTHEST):
        return False
    batches = Batches(*table.T)
    counts = np.array(
        [batches.step, batches.particles, batches.first, batches.entity, batches.staggered]
    )
    return bool(((counts >= 0) & (counts < _MAX_WHOLE) & (counts == np.floor(counts))).all())
