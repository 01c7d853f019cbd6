"""Times each public call, and each component in bulk: `python benchmarks/sweep.py [NAME...]`.

Each runs among a usual number of entities and among ten times as many. A row is flagged if it
grows faster than its job, or takes longer than a frame at the usual size.
"""

import argparse
import gc
import math
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.features import FEATURES, NAMES
from ecs_hyperview.systems.render import frames_of

USUAL, CALLS, TRIES = 500, 20, 3
FRAME_MS, NOISE_MS = 16.0, 4.0
LENIENCE = 3.0
"""Work may grow so many times faster than its job, since a large scene misses the caches."""

DISC, FRAMES = hv.disc(6), [hv.disc(5), hv.disc(6)]
Parts = Callable[[int, float, float], list[Any]]
"""Components beside the Gob, from the entity that was spawned before it, and its place."""


def nothing(*_: object) -> None:
    pass


def body(*more: object) -> list[Any]:
    return [hv.Outline(radius=6), hv.Physics(vx=0.3), *more]


def wall(*more: object) -> list[Any]:
    return [hv.Physics(math.inf), *more]


def joint(kind: Callable[..., object], **fields: Any) -> Parts:
    """Every other entity is a joint, of the rigid body before it."""
    return lambda e, x, y: [hv.RigidBody() if e % 2 == 0 else kind(e, **fields)]


COMPONENTS: dict[str, Parts] = {
    "Gob": lambda e, x, y: [],
    "Animation": lambda e, x, y: [hv.Animation(FRAMES, frame_seconds=0.02)],
    "Bar HitPoints": lambda e, x, y: [hv.Bar(), hv.HitPoints(9)],
    "Boundary": lambda e, x, y: body(hv.Boundary(hv.Edge.WRAP, margin=9000)),
    "Breakable": lambda e, x, y: body(hv.HitPoints(9), hv.Breakable()),
    "Bumper": lambda e, x, y: wall(hv.Bumper(3)),
    "Button Tooltip": lambda e, x, y: [hv.Hud(), hv.Button("go"), hv.Tooltip("Go")],
    "Character": lambda e, x, y: [hv.Character(move=1)],
    "Emitter": lambda e, x, y: [hv.Emitter()],
    "Filter Outline Physics": lambda e, x, y: body(hv.Filter(1 + e % 3)),
    "ForceField UnderForce": lambda e, x, y: (
        body(hv.UnderForce()) if e % 50 else [hv.ForceField(attraction=0.1, radius=99)]
    ),
    "Gate OneWay": lambda e, x, y: wall(hv.Gate() if e % 2 else hv.OneWay()),
    "Hud Icon": lambda e, x, y: [hv.Hud() if e % 2 else hv.Icon()],
    "Ladder": lambda e, x, y: [hv.Ladder() if e % 50 else hv.Character()],
    "Lifetime": lambda e, x, y: [hv.Lifetime(9)],
    "Light Occluder": lambda e, x, y: [hv.Occluder() if e % 20 else hv.Light(90)],
    "Material": lambda e, x, y: [hv.Material(flash=0.5, rim=e % 2)],
    "Orbit": lambda e, x, y: [hv.Orbit(e, radius=9, speed=0.1)] if e % 2 else [],
    "Parallax": lambda e, x, y: [hv.Parallax(0.5)],
    "Parent": lambda e, x, y: [hv.Parent(e, x=9)] if e % 2 else body(),
    "Perspective": lambda e, x, y: [hv.Perspective()],
    "Pickable": lambda e, x, y: body(hv.Pickable()),
    "RigidBody": lambda e, x, y: body(hv.RigidBody()),
    "DistanceJoint": joint(hv.DistanceJoint),
    "MouseJoint": joint(hv.MouseJoint, target=(0, 0)),
    "PrismaticJoint": joint(hv.PrismaticJoint),
    "RevoluteJoint": joint(hv.RevoluteJoint),
    "WeldJoint": joint(hv.WeldJoint),
    "WheelJoint": joint(hv.WheelJoint),
    "Spline": lambda e, x, y: body(hv.Spline([(x, y), (x + 90, y), (x, y + 90)])),
    "StateMachine": lambda e, x, y: [hv.StateMachine("a", timeouts={"a": (9, "b")})],
    "Terrain": lambda e, x, y: body() if e % 20 else [hv.Terrain()],
    "Text": lambda e, x, y: [hv.Text(str(e))],
    "Timer": lambda e, x, y: [hv.Timer(9, callback=nothing)],
    "Trail": lambda e, x, y: body(hv.Trail()),
    "View": lambda e, x, y: [] if e % 250 else [hv.View((50, 50), x=x, y=y)],
    "Walker": lambda e, x, y: [hv.Outline(radius=6), hv.Walker(goal=(x + 300, y))],
    "YSort": lambda e, x, y: [hv.YSort()],
}


class Call(NamedTuple):
    make: Callable[[Any, int, float, float], object]
    """It gets the scene, and one entity with its place."""
    among: str = "Pickable"
    """The row of COMPONENTS that fills the scene."""
    whole: bool = False
    """Whether its job is the whole scene. Then it is made once, and otherwise CALLS times."""


def everyone(scene: Any) -> list[int]:
    return [entity for entity, _ in scene.query(hv.Gob)]


def terrain(scene: Any) -> tuple[int, float, float]:
    entity, gob, _ = next(iter(scene.query(hv.Gob, hv.Terrain)))
    return entity, gob.x, gob.y


def level(scene: Any, *_: object) -> object:
    rows = [[(x * y) % 7 == 3 for x in range(50)] for y in range(len(scene) // 50 + 1)]
    return scene.build_level(rows, {True: hv.box(8, 8)}, solid=True)


CALLED: dict[str, Call] = {
    "spawn": Call(lambda s, e, x, y: s.spawn(hv.Gob(DISC, x + 15, y), *body())),
    "despawn": Call(lambda s, e, x, y: s.despawn(e)),
    "add remove": Call(lambda s, e, x, y: s.add(e, s.remove(e, hv.Physics))),
    "get find has": Call(lambda s, e, x, y: [f(e, hv.Gob) for f in (s.get, s.find, s.has)]),
    "query": Call(lambda s, *_: everyone(s), whole=True),
    "add_button": Call(lambda s, e, x, y: s.add_button("Go", x, y)),
    "after every": Call(lambda s, *_: (s.after(9, nothing), s.every(9, nothing)), "Timer"),
    "animate": Call(lambda s, e, x, y: s.animate(e, hv.Animation(FRAMES[::-1])), "Animation"),
    "apply_force": Call(lambda s, *_: s.apply_force(0.1, 0), "ForceField UnderForce", True),
    "audio sfx": Call(lambda s, e, x, y: s.audio.play(hv.sfx("hit"), at=e)),
    "box disc": Call(lambda s, e, x, y: s.spawn(hv.Gob(hv.box(9, 1 + e % 99)), hv.Outline())),
    "build_level loaded_levels": Call(lambda s, *_: (level(s), s.loaded_levels()), "Gob", True),
    "burst": Call(lambda s, e, x, y: s.burst(x, y, colors=["gold"])),
    "camera": Call(lambda s, e, x, y: (s.camera.follow(e), s.camera.to_hud(x, y))),
    "carve": Call(lambda s, *_: s.carve(*terrain(s), 2), "Terrain"),
    "add_ground": Call(lambda s, *_: s.add_ground(*terrain(s), DISC), "Terrain"),
    "click": Call(lambda s, e, x, y: s.click(x, y)),
    "collision clear_collision": Call(lambda s, e, x, y: (s.collision(e), s.clear_collision(e))),
    "contains": Call(lambda s, e, x, y: s.contains(e, x, y)),
    "damage": Call(lambda s, e, x, y: s.damage(e, 1), "Bar HitPoints"),
    "explosion": Call(lambda s, e, x, y: s.explosion(x, y)),
    "filter": Call(lambda s, *_: s.filter(2), "Filter Outline Physics", True),
    "first_difference": Call(
        lambda s, *_: hv.first_difference(s.snapshot(), s.snapshot()), whole=True
    ),
    "hit_stop": Call(lambda s, *_: s.hit_stop(0.01)),
    "input": Call(lambda s, e, x, y: (s.input.move_pointer(x, y), s.input.hovered)),
    "invalidate_outline": Call(lambda s, e, x, y: s.invalidate_outline(e), whole=True),
    "label bar": Call(lambda s, e, x, y: (s.label(str(e), x, y), s.bar(0.5, x, y)), "Text"),
    "load_prefabs": Call(lambda s, e, x, y: s.load_prefabs("unit.toml").spawn("unit", x, y)),
    "march": Call(lambda s, e, x, y: s.march(everyone(s), x, y), "Walker", True),
    "measure_text rich tr": Call(lambda s, e, *_: s.measure_text(hv.rich("{n}", n=hv.tr(f"{e}")))),
    "nearest": Call(lambda s, e, x, y: s.nearest(x, y, hv.Physics, besides=e)),
    "on_collision": Call(lambda s, e, x, y: s.on_collision(hv.Gob, hv.Physics, nothing)),
    "on_press": Call(lambda s, *_: s.on_press("space", nothing)),
    "outline rect": Call(lambda s, e, x, y: (s.outline(e), s.rect(e))),
    "overlapping": Call(lambda s, e, x, y: s.overlapping(s.outline(e))),
    "path_length path_point": Call(lambda s, e, *_: s.path_point(e, s.path_length(e)), "Spline"),
    "pick": Call(lambda s, e, x, y: s.pick(x, y)),
    "pick_all": Call(lambda s, e, x, y: s.pick_all((x, y), (x + 99, y + 99))),
    "push": Call(lambda s, e, x, y: s.push(e, 1, 0)),
    "raycast": Call(lambda s, e, x, y: s.raycast((x + 9, y), (x + 200, y + 70))),
    "save load": Call(lambda s, *_: (s.save("game.sav"), s.load("game.sav")), whole=True),
    "select": Call(lambda s, e, x, y: s.select(e, add=True)),
    "sequence skip": Call(lambda s, *_: s.skip(s.sequence(hv.Wait(9)))),
    "set_language": Call(lambda s, *_: s.set_language("en"), "Text", True),
    "set_velocity resume_spline": Call(
        lambda s, e, x, y: (s.set_velocity(e, 1, 0), s.resume_spline(e)), "Spline"
    ),
    "snapshot restore": Call(lambda s, *_: s.restore(s.snapshot()), whole=True),
    "state_hash": Call(lambda s, *_: s.state_hash(), whole=True),
    "touching": Call(lambda s, e, x, y: s.touching(e)),
    "tween cancel_tweens": Call(lambda s, e, x, y: (s.cancel_tweens(e), s.tween(e, 9, opacity=0))),
    "view_at": Call(lambda s, e, x, y: s.view_at(x, y), "View"),
    "within": Call(lambda s, e, x, y: s.within(x, y, 60)),
}


def timed(*works: Callable[[], object]) -> float:
    start = time.process_time()
    for work in works:
        work()
    return 1000 * (time.process_time() - start)


def frame(scene: hv.Scene) -> None:
    scene.step()
    frames_of(scene, 1, 1.0)


def fill(scene: hv.Scene, parts: Parts, count: int) -> None:
    """Scatters entities as densely at any count."""
    side, entity = math.isqrt(count), 0
    for n in range(count):
        x, y = 40 * (n % side) + scene.random.uniform(0, 20), 40.0 * (n // side)
        entity = scene.spawn(hv.Gob(DISC, x, y), *parts(entity, x, y))


def in_bulk(name: str, count: int) -> dict[str, float]:
    with hv.Scene() as scene:
        born = timed(lambda: fill(scene, COMPONENTS[name], count), lambda: frame(scene))
        steady = min(timed(lambda: frame(scene)) for _ in range(TRIES))
        gone = timed(lambda: list(map(scene.despawn, everyone(scene))), lambda: frame(scene))
    return {"spawning": born, "frame": steady, "despawning": gone}


def called(name: str, count: int) -> dict[str, float]:
    call, calls, frames = CALLED[name], [], []
    with hv.Scene() as scene:
        fill(scene, COMPONENTS[call.among], count)
        idle = min(timed(lambda: frame(scene)) for _ in range(TRIES))
        for _ in range(TRIES):
            rows = [(entity, gob.x, gob.y) for entity, gob in scene.query(hv.Gob)][:count]
            rows = scene.random.sample(rows, 1 if call.whole else min(CALLS, count // 4))
            calls.append(timed(lambda: [call.make(scene, *row) for row in rows]))  # noqa: B023
            frames.append(timed(lambda: frame(scene)))
    # What a call puts off until the next frame is part of its cost.
    return {"whole" if call.whole else "calls": min(calls) + max(min(frames) - idle, 0)}


def flags(part: str, usual: float, large: float) -> str:
    job = 1 if part == "calls" else 10
    grows = large > NOISE_MS and large > LENIENCE * job * usual
    return " GROWS" * grows + " SLOW" * (usual > FRAME_MS)


def uncovered() -> list[str]:
    """Of classes, only components count: the rest are events, systems, settings and results."""
    public = {name: getattr(hv, name) for name in NAMES}
    names = {n for n, it in public.items() if n.islower() or (callable(it) and it in CHECKED)}
    names |= {name for it in FEATURES for name in f"{it.verbs} {it.resource.lower()}".split()}
    return sorted(names - set(" ".join([*COMPONENTS, *CALLED]).split()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the rows that time these")
    parser.add_argument("--tiny", action="store_true", help="only check that each row runs")
    options = parser.parse_args()
    sizes = (8, 24) if options.tiny else (USUAL, 10 * USUAL)
    print(f"CPU ms among {sizes[0]:,} / {sizes[1]:,} entities. 'calls' is {CALLS} of them.")
    Path("unit.toml").write_text("[unit]\nHitPoints = { points = 9 }\n", "utf-8")
    for measure, table in ((in_bulk, COMPONENTS), (called, CALLED)):
        for name in table:
            if options.names and not {*options.names} & {*name.split()}:
                continue
            gc.freeze()  # As a window's loop does.
            _warm_up, usual, large = (measure(name, size) for size in (8, *sizes))
            gc.collect()
            cells = (
                f"{part} {ms:.1f} / {large[part]:.1f}{flags(part, ms, large[part])}"
                for part, ms in usual.items()
            )
            print(f"{name:28}", *(f"{cell:32}" for cell in cells), flush=True)
    gc.unfreeze()
    print("Not covered:", ", ".join(uncovered()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
