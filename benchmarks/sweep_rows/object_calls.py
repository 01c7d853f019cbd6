"""The calls of what a Scene hands out: its canvas, assets, input, levels, menus and the rest."""

from operator import attrgetter
from typing import Any

import numpy as np
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview import testing, ui
from sweep_rows.components import DISC, nothing
from sweep_rows.scene_calls import Call, level

PATCH = Image.new("RGBA", (16, 16), "red")


def canvas_of(scene: Any) -> Any:
    return scene.resource(hv.Canvas)


def draw(canvas: Any, entity: int, x: float, y: float) -> None:
    points = [(x, y), (x + 20, y), (x + 10, y + 4), (x, y + 20)]
    canvas.arc(x, y, 9, 0, 2, "red"), canvas.circle(x, y, 9, "red")
    canvas.line(*points[:2], "red"), canvas.polyline(points, "red"), canvas.polygon(points, "red")
    canvas.rect(x, y, x + 9, y + 9, "red"), canvas.picture(DISC, x, y), canvas.text(entity, x, y)


def quads(scene: Any, *_: object) -> None:
    places = np.column_stack(scene.query(hv.Gob).read(hv.Gob, "x", "y"))
    lines = hv.Quads.join([hv.Quads.lines(places, places + 9, 1)] * 2).take(np.arange(len(places)))
    lines.bounds(), lines.copy(), scene.resource(hv.Stage).add_source(lambda *_: [lines])


def pictures(assets: Any, entity: int, *_: object) -> None:
    name = assets.add(f"own {entity}", PATCH)
    assets.update(name, PATCH), assets.peek(name), assets.remove(name)


def files(assets: Any, *_: object) -> None:
    assets.preload(["tile.png"]), assets.wait(), assets.reload_changed(), assets.check("tile.png")


def sheets(assets: Any, *_: object) -> None:
    sheet = assets.sheet("tile.png", (4, 4))
    sheet.animation([0, 1]), sheet.anchor(), sheet.borders()


def voices(audio: Any, *_: object) -> None:
    audio.preload("tone.wav"), audio.bus("music")
    voice = audio.play("tone.wav")
    voice.fade_to(0.5, 1), voice.pause(), voice.seek(0.01), voice.resume(), voice.stop()


def music(audio: Any, *_: object) -> None:
    (
        audio.play_music("tone.wav"),
        audio.preview_music(),
        audio.update(),
        audio.mix(1 / 60),
        audio.stop(),
    )


def polling(keys: Any, *_: object) -> None:
    keys.press("a"), keys.release("a"), keys.tap("b"), keys.hold("right", 0.5)
    keys.held("a"), keys.pressed("a"), keys.released("a"), keys.value("a"), keys.axis("a", "d")
    keys.steer("left", "right", 1), keys.type_text("a"), keys.copy("a"), keys.paste("a")
    keys.rumble(), keys.player(0).held("a"), keys.player(1).leave()


def binding(keys: Any, entity: int, *_: object) -> None:
    keys.bind_defaults(), keys.declare(f"own{entity}"), keys.bind(leap="space")
    keys.rebind("leap", ["x"]), keys.controls("leap"), keys.label("leap"), keys.uses("x")


def handles(bodies: Any, entity: int, *_: object) -> None:
    handle = bodies.handle(entity)
    handle.apply_force(1, 0), handle.apply_impulse(1, 0), handle.apply_torque(1)
    handle.add_shape(hv.CircleShape(2))
    handle.apply_angular_impulse(1), bodies.entity_of(handle), bodies.inertia(entity)


def reloading(bodies: Any, entity: int, *_: object) -> None:
    bodies.unload(entity), bodies.is_loaded(entity), bodies.load(entity), bodies.reload(entity)


def spot(entity: int) -> tuple[float, float]:
    """A point in the first rows of the level."""
    return 4.0 + 8 * (entity % 49), 4.0


def tiles(made: Any, entity: int, *_: object) -> None:
    made.set_tile(*spot(entity), None if made.tile_at(*spot(entity)) else True)


def searches(grid: Any, entity: int, *_: object) -> None:
    here, there = spot(entity), spot(entity + 20)
    grid.set_cost(*here, grid.cost(*there)), grid.walkable(*grid.center(*grid.cell(*here)))
    grid.path(here, there), grid.line_of_sight(here, there), grid.field_of_view(here, 80)


def key_map(scene: Any, *_: object) -> None:
    keys: Any = hv.KeyMap()
    keys.bind_defaults(), keys.bind(leap="x"), keys.load_state(keys.save_state()), keys.actions()


def testing_calls(scene: Any, *_: object) -> None:
    testing.play_script(scene, {0: "+right"}, steps=1)
    testing.step_until(scene, lambda: True)


def covering(stack: Any, *_: object) -> None:
    stack.push(hv.Scene(), transition=hv.fade(0.01)), stack.step(2)
    stack.replace(hv.Scene()), stack.step(), stack.pop(transition=hv.wipe(0.01)), stack.step(2)


def rooms(scene: Any, *_: object) -> None:
    """Leaves a room that has as many entities as the scene, and comes back to it."""

    def room() -> hv.Scene:
        made = hv.Scene()
        for _, gob in scene.query(hv.Gob):
            made.spawn(hv.Gob(DISC, gob.x, gob.y))
        return made

    stack: Any = hv.Scene().stack
    house: Any = hv.Rooms(stack.top, {"full": room, "bare": hv.Scene})
    for name in ("full", "bare", "full"):
        house.enter(name), stack.step()
    house.save("rooms.json", thumbnail=False), house.forget("bare"), house.load("rooms.json")
    stack.reset(hv.Scene()), stack.step()


def slots(scene: Any, *_: object) -> None:
    saves: Any = hv.SaveSlots("Sweep")
    saves.save(scene, 1), saves.info(1), saves.latest(), saves.load(scene, 1), saves.delete(1)


def choices(options: Any, entity: int, *_: object) -> None:
    options.set("level", entity), options.get("level", 0), options.reset_controls()
    options.follow("level", entity)


def long_list(scene: Any, *_: object) -> None:
    rows = [ui.button(f"Row {entity}", nothing) for entity in scene.query(hv.Gob).entities]
    ui.menu(scene, ui.scroll(*rows, name="list"))
    rows[-1].focus()


def form(scene: Any, *_: object) -> None:
    fields = ui.slider("A", 0), ui.toggle("B", True), ui.choice("C", [1, 2]), ui.text_field("D")
    rest = ui.grid(ui.picture(DISC), ui.spacer(), columns=2), ui.row(ui.back())
    ui.menu(scene, ui.heading("Form"), ui.column(*fields), ui.panel(*rest))
    ui.hud(scene, ui.label("Gold")), ui.active(scene), ui.tooltip(scene)


def rows_of(scene: Any) -> Any:
    long_list(scene)
    return scene


def changing(scene: Any, entity: int, *_: object) -> None:
    rows: Any = ui.find(scene, "list")
    rows.add(row := ui.button(f"New {entity}"))
    row.label = "Newer"


def talking(scene: Any, *_: object) -> None:
    ui.dialogue(scene, "A few words.", choices=["Yes", "No"]).close()
    scene.skip(scene.sequence(ui.say(scene, "A few more.")))


def screens(scene: Any, *_: object) -> None:
    hv.load_options(scene, "Sweep"), scene.input.bind_defaults()
    ui.options(scene), ui.slots(scene, hv.SaveSlots("Sweep"), nothing)


def of(name: str, make: Any, among: str = "Pickable", whole: bool = False) -> Call:
    return Call(make, among, whole, attrgetter(name))


OBJECT_CALLS: dict[str, Call] = {
    "Canvas": Call(draw, subject=canvas_of),
    "Canvas clear": Call(lambda canvas, *_: canvas.clear(), subject=canvas_of),
    "Quads": Call(quads, whole=True),
    "Assets pictures": of("assets", pictures),
    "Assets files": of("assets", files),
    "Sheet": of("assets", sheets),
    "Voice": of("audio", voices),
    "Audio music": of("audio", music, whole=True),
    "Camera": of("camera", lambda camera, e, x, y: (camera.shake(), camera.to_scene(x, y))),
    "Input polling": of("input", polling),
    "Input binding": of("input", binding),
    "Overlay": of("overlay", lambda overlay, e, x, y: overlay.inspect(x, y)),
    "BodyHandle": of("bodies", handles, "RigidBody"),
    "Bodies": of("bodies", reloading, "RigidBody"),
    "Movement": Call(
        lambda it, e, x, y: (
            it.moved(e, 0, 0),
            it.placed(e),
            it.impact(e, e + 1, (x, y), (1, 0), 0),
        ),
        subject=lambda scene: scene.resource(hv.Movement),
    ),
    "Level": Call(tiles, "Gob", subject=level),
    "Grid": Call(searches, "Gob", subject=lambda scene: level(scene).grid()),
    "SceneStack": of("stack", covering, whole=True),
    "SceneStack snapshot": of(
        "stack", lambda stack, *_: (stack.restore(stack.snapshot()), stack.state_hash()), whole=True
    ),
    "Grid state": Call(
        lambda grid, *_: grid.load_state(grid.save_state()),
        whole=True,
        subject=lambda scene: hv.Grid(np.ones((len(scene) // 50 + 1, 50))),
    ),
    "Bodies state": Call(lambda s, *_: s.restore(s.snapshot()), "RigidBody", True),
    "KeyMap": Call(key_map),
    "testing": Call(testing_calls, whole=True),
    "Rooms": Call(rooms, "Gob", True),
    "SaveSlots": Call(slots, whole=True),
    "Options": Call(choices, subject=lambda scene: hv.load_options(scene, "Sweep")),
    "ui list": Call(long_list, "Gob", True),
    "ui form": Call(form, "Gob", True),
    "ui Widget": Call(changing, "Gob", subject=rows_of),
    "ui dialogue": Call(talking, "Gob", True),
    "ui screens": Call(screens, "Gob", True),
}
