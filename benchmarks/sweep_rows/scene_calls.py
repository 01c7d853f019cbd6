"""The calls of a Scene, and the functions of `hv`."""

from collections.abc import Callable
from dataclasses import make_dataclass
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import ecs_hyperview as hv
from sweep_rows.components import DISC, FRAMES, body, nothing

_SERIAL = count()


class Call(NamedTuple):
    make: Callable[[Any, int, float, float], object]
    """It gets its subject, and one entity with its place."""
    among: str = "Pickable"
    """The row of COMPONENTS that fills the scene."""
    whole: bool = False
    """Whether its job is the whole scene. Then it is made once, and otherwise twenty times."""
    subject: Callable[[Any], object] = lambda scene: scene
    """Made from the scene before the timing."""


def everyone(scene: Any) -> list[int]:
    return [entity for entity, _ in scene.query(hv.Gob)]


def terrain(scene: Any) -> tuple[int, float, float]:
    entity, gob, _ = next(iter(scene.query(hv.Gob, hv.Terrain)))
    return entity, gob.x, gob.y


def level(scene: Any, *_: object) -> Any:
    rows = [[(x * y) % 7 == 3 for x in range(50)] for y in range(len(scene) // 50 + 1)]
    return scene.build_level(rows, {True: hv.box(8, 8)}, solid=True)


def tiled_map(scene: Any, *_: object) -> None:
    """It has a cell for each entity."""
    height = len(scene) // 50 + 1
    cells = ",".join(str(int(n % 7 == 3)) for n in range(50 * height))
    size = f'width="50" height="{height}"'
    tile = 'tilewidth="8" tileheight="8"'
    Path("map.tmx").write_text(
        f'<map orientation="orthogonal" {size} {tile}>'
        f'<tileset firstgid="1" {tile}><image source="tile.png"/></tileset>'
        f'<layer name="a" {size}><data encoding="csv">{cells}</data></layer><objectgroup>'
        '<object id="1" name="way" x="0" y="0"><polygon points="0,0 60,30 120,0"/></object>'
        "</objectgroup></map>",
        "utf-8",
    )
    made = scene.load_map("map.tmx", solid="a", spawn=lambda it: [it.gob(DISC), it.outline()])
    made.object("way"), made.entity("way"), made.spline("way"), made.layer("a"), made.tile(0)
    made.unload()


def columns(scene: Any, *_: object) -> None:
    rows = scene.query(hv.Gob, hv.Physics)
    x, y = rows.read(hv.Gob, "x", "y")
    rows.write(hv.Physics, vx=-x / 999, vy=-y / 999)


def events(scene: Any, entity: int, *_: object) -> None:
    scene.on(hv.Picked, nothing)
    scene.listens(hv.Picked), scene.emit(hv.Picked(entity)), scene.off(hv.Picked, nothing)


def systems(scene: Any, *_: object) -> None:
    scene.add_system(nothing)
    scene.has_system(nothing), scene.replace_system(nothing, id), scene.remove_system(id)


def plugins(scene: Any, *_: object) -> None:
    def plugin(world: hv.World) -> None:
        world.on_unuse(nothing)

    scene.use(plugin), scene.uses(plugin), scene.unuse(plugin)


def new_component(scene: Any, entity: int, *_: object) -> None:
    kind: type = make_dataclass(f"Own{next(_SERIAL)}", [("gold", float, 0)], slots=True)
    hv.component(kind)
    scene.register(kind), scene.add(entity, kind())


def effects(scene: Any, *_: object) -> None:
    scene.add_resource(hv.Lighting())
    scene.camera.effects = [hv.Bloom(), hv.ColorGrade(), hv.Pixelate(), hv.Vignette()]


def maths(scene: Any, *_: object) -> None:
    x, it = np.arange(1.0, len(scene)), hv.math
    for function in (it.sin, it.cos, it.tan, it.log, it.length, it.phase):
        function(x)
    for of_two in (it.atan2, it.hypot, it.pow, it.rect, it.multiply):
        of_two(x, 1 / x)
    it.exp(1 / x)


SCENE_CALLS: dict[str, Call] = {
    "spawn": Call(lambda s, e, x, y: s.spawn(hv.Gob(DISC, x + 15, y), *body())),
    "despawn": Call(lambda s, e, x, y: s.despawn(e)),
    "add remove": Call(lambda s, e, x, y: s.add(e, s.remove(e, hv.Physics))),
    "get find has": Call(lambda s, e, x, y: [f(e, hv.Gob) for f in (s.get, s.find, s.has)]),
    "query": Call(lambda s, *_: everyone(s), whole=True),
    "alive components owner_of": Call(
        lambda s, e, *_: (s.alive(e), s.owner_of(s.components(e)[hv.Gob]))
    ),
    "read write": Call(columns, whole=True),
    "table": Call(lambda s, e, *_: s.table(hv.Gob, hv.Physics).find(e)),
    "changes watch": Call(lambda s, *_: (s.changes(hv.Gob).take(), s.watch(hv.Gob)), whole=True),
    "check_fields component_types": Call(
        lambda s, *_: (s.check_fields(), s.component_types()), whole=True
    ),
    "on emit off": Call(events),
    "on_add on_remove": Call(
        lambda s, *_: (s.on_add(hv.Gob, nothing, existing=True), s.on_remove(hv.Gob, nothing)),
        whole=True,
    ),
    "add_system remove_system": Call(systems),
    "use unuse": Call(plugins),
    "add_resource remove_resource": Call(
        lambda s, *_: s.remove_resource(type(s.add_resource(Exception())))
    ),
    "component register": Call(new_component),
    "advance draw": Call(lambda s, *_: (s.advance(1 / 60), s.draw()), whole=True),
    "step_paused": Call(lambda s, *_: s.step_paused(), whole=True),
    "between_steps call": Call(lambda s, *_: (s.between_steps(nothing), s.call(nothing))),
    "drag_bodies": Call(
        lambda s, e, x, y: (s.use(hv.drag_bodies), s.input.click(x, y)), "RigidBody", True
    ),
    "effects": Call(effects, "Light Occluder", True),
    "load_map": Call(tiled_map, "Gob", True),
    "math": Call(maths, whole=True),
    "peek": Call(lambda s, *_: (s.save("game.sav"), hv.peek("game.sav", hv.Camera)), whole=True),
    "screenshot": Call(lambda s, *_: s.screenshot(), whole=True),
    "set_cursor set_icon": Call(lambda s, *_: (s.set_cursor(DISC), s.set_icon(DISC))),
    "trace": Call(lambda s, e, *_: hv.trace(Image.new("RGBA", (9 + e % 99, 40), "red"))),
    "add_button": Call(lambda s, e, x, y: s.add_button("Go", x, y)),
    "after every": Call(lambda s, *_: (s.after(9, nothing), s.every(9, nothing)), "Timer"),
    "animate": Call(lambda s, e, x, y: s.animate(e, hv.Animation(FRAMES[::-1])), "Animation"),
    "apply_force": Call(lambda s, *_: s.apply_force(0.1, 0), "ForceField UnderForce", True),
    "audio sfx": Call(lambda s, e, x, y: s.audio.play(hv.sfx("hit"), at=e)),
    "box": Call(lambda s, e, x, y: s.spawn(hv.Gob(hv.box(9, 1 + e % 99)), hv.Outline())),
    "disc": Call(lambda s, e, x, y: s.spawn(hv.Gob(hv.disc(1 + e % 49)), hv.Outline())),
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
