"""The calls that every game makes of its world, beside bare esper's."""

from collections.abc import Callable
from dataclasses import dataclass, make_dataclass
from functools import partial

from catalogue import Benchmark, Figure, Step, Target, Trial, against
from engines import esper, hv

CALLS = 10_000
_Builder = Callable[[int], Step | Trial]


@dataclass
class Place:
    x: float = 0.0
    y: float = 0.0


@dataclass
class Speed:
    vx: float = 1.0
    vy: float = 0.5


class Tag:
    pass


def _filled(count: int) -> tuple["hv.Scene", list[int]]:
    scene = hv.Scene()
    return scene, [scene.spawn(Place(), Speed()) for _ in range(count)]


def _filled_esper(count: int) -> list[int]:
    esper.clear_database()
    return [esper.create_entity(Place(), Speed()) for _ in range(count)]


def _in_a_system(scene: "hv.World", work: Callable[[], object]) -> Step:
    scene.add_system(lambda _: work())
    return scene.step


def tags(count: int) -> Step:
    scene, entities = _filled(count)

    def step() -> None:
        for entity in entities:
            scene.add(entity, Tag())
        for entity in entities:
            scene.remove(entity, Tag)

    scene.query(Place, Tag)
    return step


def tags_on_esper(count: int) -> Step:
    entities = _filled_esper(count)

    def step() -> None:
        for entity in entities:
            esper.add_component(entity, Tag())
        for entity in entities:
            esper.remove_component(entity, Tag)

    return step


def _births(count: int, bodies: bool, on_esper: bool, timed: str) -> Trial:
    """Spawns, or despawns, while the other is done untimed. Making the components counts."""
    entities: list[int] = []
    despawn: Callable[[int], None]
    if on_esper:
        spawn, despawn = esper.create_entity, partial(esper.delete_entity, immediate=True)
        first, second = _Sprite, _Body
    else:
        scene = hv.Scene()
        spawn, despawn, first, second = scene.spawn, scene.despawn, hv.Gob, hv.Physics
        scene.query(Place, Speed)
    first, second = (first, second) if bodies else (Place, Speed)

    def spawn_all() -> None:
        entities[:] = [spawn(first(), second()) for _ in range(count)]

    def despawn_all() -> None:
        for entity in entities:
            despawn(entity)

    return Trial(spawn_all, despawn_all) if timed == "spawn" else Trial(despawn_all, spawn_all)


# As many slots as Gob and Physics have, since the peers' Python lacks those.
_Sprite, _Body = (
    make_dataclass(name, [(f"field_{n}", float, 0.0) for n in range(size)], slots=True)
    for name, size in (("Sprite", 15), ("Body", 11))
)


def iterate(count: int) -> Step:
    scene, _ = _filled(count)

    def step() -> None:
        for _, place, speed in scene.query(Place, Speed):
            place.x += speed.vx

    return step


def iterate_on_esper(count: int) -> Step:
    _filled_esper(count)

    def step() -> None:
        for _, (place, speed) in esper.get_components(Place, Speed):
            place.x += speed.vx

    return step


def get(count: int) -> Step:
    scene, entities = _filled(count)
    return lambda: [scene.get(entity, Place) for entity in entities]


def get_on_esper(count: int) -> Step:
    entities, find = _filled_esper(count), esper.component_for_entity
    return lambda: [find(entity, Place) for entity in entities]


def _handle(event: object) -> None:
    pass


def emit(count: int) -> Step:
    scene, event = hv.Scene(), Tag()
    scene.on(Tag, _handle)

    def emit_all() -> None:
        for _ in range(count):
            scene.emit(event)

    return _in_a_system(scene, emit_all)


def emit_on_esper(count: int) -> Step:
    event, dispatch = Tag(), esper.dispatch_event
    esper.set_handler("tag", _handle)
    return lambda: [dispatch("tag", event) for _ in range(count)]


def raw_call(count: int) -> Step:
    scene, _ = _filled(count)
    return _in_a_system(scene, lambda: scene.despawn(esper.create_entity(Place())))


def columns(count: int) -> Step:
    scene, _ = _filled(count)

    def step() -> None:
        rows = scene.query(Place, Speed)
        x, y = rows.read(Place, "x", "y") + rows.read(Speed, "vx", "vy")
        rows.write(Place, x=x, y=y)

    return step


def columns_in_a_loop(count: int) -> Step:
    rows = [(Place(), Speed()) for _ in range(count)]

    def step() -> None:
        for place, speed in rows:
            place.x += speed.vx
            place.y += speed.vy

    return step


def _beside_esper(title: str, size: int, ours: _Builder, theirs: _Builder) -> Benchmark:
    return Benchmark(title, size, {"hyperview": ours, "esper": theirs}, warm_up=1, burst=2)


def _births_beside_esper(title: str, size: int, bodies: bool, timed: str) -> Benchmark:
    build = partial(_births, bodies=bodies, timed=timed)
    return _beside_esper(title, size, partial(build, on_esper=False), partial(build, on_esper=True))


SCENES = {
    "store-tags": _beside_esper("Add and remove a tag, on 2,000", 2000, tags, tags_on_esper),
    "store-spawn": _births_beside_esper("Spawn 20,000 of a game's own", 20_000, False, "spawn"),
    "store-spawn-bodies": _births_beside_esper("Spawn 20,000 bodies", 20_000, True, "spawn"),
    "store-despawn": _births_beside_esper("Despawn 20,000 bodies", 20_000, True, "despawn"),
    "store-despawn-80k": _births_beside_esper("Despawn 80,000 bodies", 80_000, True, "despawn"),
    "store-iterate": _beside_esper("Loop over 20,000 rows", 20_000, iterate, iterate_on_esper),
    "store-get": _beside_esper("10,000 calls of get", CALLS, get, get_on_esper),
    "store-emit": _beside_esper("10,000 events, from a system", CALLS, emit, emit_on_esper),
    "store-raw": Benchmark(
        "A step with a raw esper call, among 10,000", 10_000, {"hyperview": raw_call}
    ),
    "store-empty": Benchmark("An empty scene's step", 1, {"hyperview": lambda _: hv.Scene().step}),
    "store-columns": Benchmark(
        "Read and write 20,000 dataclasses without slots",
        20_000,
        {"hyperview": columns, "python": columns_in_a_loop},
        warm_up=2,
        burst=3,
    ),
}
_BOUNDS = {"tags": 3, "spawn": 1, "spawn-bodies": 1, "despawn": 2, "despawn-80k": 2}
TARGETS: list[Target] = [
    against("esper", f"store-{name}", Figure(f"store-{name}", "esper"), bound)
    for name, bound in (_BOUNDS | {"iterate": 1, "get": 1, "emit": 2}).items()
]
TARGETS.append(against("a plain loop", "store-columns", Figure("store-columns", "python"), 0.5))
