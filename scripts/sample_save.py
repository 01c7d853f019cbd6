"""Writes the sample saves of the current format version: `python scripts/sample_save.py`.

It writes only those that are missing, because the samples of a release never change.
"""

import json
import math
import os
import shutil
import tempfile
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.components.prefab import FromPrefab
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.components.tiles import TileClip
from ecs_hyperview.core.registry import (
    prefix_of,
)
from ecs_hyperview.saves.migrations import VERSION
from ecs_hyperview.saves.texts import MANY

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "saves" / "samples"
SLOTS = SAMPLES.parents[1] / "systems" / "options" / "samples"
NEVER_AT_REST = {"BodyDefinition", "Grab", "UiKeypad"}
"""A definition is no entity's component, and the others last only while the player uses them."""


class Mood(Enum):
    CALM = 1


@dataclass
class Game:
    values: Any
    ship: hv.Gob


def ring(word: str = "") -> None:
    """Stands for a game's callback."""


def add_map(scene: hv.Scene, folder: Path) -> None:
    tiles = Image.new("RGB", (16, 8), "green")
    tiles.save(folder / "tiles.png")
    cell = {"tilewidth": 8, "tileheight": 8}
    layer = {"type": "tilelayer", "name": "ground", "width": 2, "height": 1, "data": [1, 2]}
    level = {"orientation": "orthogonal", "width": 2, "height": 1, **cell, "layers": [layer]}
    level["tilesets"] = [{"firstgid": 1, "image": "tiles.png", **cell}]
    (folder / "level.tmj").write_text(json.dumps(level))
    scene.load_map("level.tmj", solid="ground")
    scene.assets.add("tiles.png", tiles)


def add_machine(scene: hv.Scene) -> None:
    shapes = (
        hv.CircleShape(4),
        hv.BoxShape(10, 4),
        hv.CapsuleShape((0, 0), (0, 8), 2),
        hv.PolygonShape([(0, 0), (-9, 0), (0, -9)]),
    )
    frame = scene.spawn(hv.Gob(hv.box(9, 9), 700, 400), hv.RigidBody(shapes=shapes))
    scene.spawn(hv.MouseJoint(frame, target=(700, 400)))
    joints = (hv.RevoluteJoint, hv.DistanceJoint, hv.PrismaticJoint, hv.WeldJoint, hv.WheelJoint)
    for index, joint in enumerate(joints):
        part = scene.spawn(hv.Gob(hv.disc(4), 660 + 20 * index, 430), hv.RigidBody())
        scene.spawn(joint(frame, b=part))


def build(folder: Path) -> hv.Scene:
    scene = hv.Scene(assets=folder, title="Sample", seed=1, damage_scale=2)
    scene.register(Game, Mood, ring)
    ship = hv.Gob(hv.box(10, 10), 100, 100)
    scene.spawn(ship, hv.Physics(vx=2), hv.HitPoints(7), hv.Bar(), hv.Boundary(hv.Edge.WRAP))
    scene.spawn(hv.Gob(hv.disc(3)), hv.Parent(1, y=-20), hv.Emitter(), hv.Lifetime(9))
    scene.spawn(hv.Gob(), hv.Spline([(0, 50), (400, 50)], speed=3, curve=hv.Curve.LINEAR))
    scene.spawn(hv.Gob(hv.box(90, 9), 130, 100), hv.Outline(), hv.Filter(2), hv.Pickable())
    scene.after(0.5, ring, "bell")
    scene.tween(4, 1, opacity=0, then=ring)
    scene.spawn(hv.Gob(hv.disc(2)), hv.Orbit(1, radius=30, speed=0.1), hv.Perspective())
    scene.spawn(hv.Gob(), hv.Animation([hv.disc(1), hv.disc(2)]), hv.Parallax(0.5))
    scene.spawn(hv.Gob(x=500), hv.ForceField((0, 0.1), radius=5), hv.UnderForce())
    scene.spawn(hv.Gob(hv.box(8, 16), 300, 480), hv.Character())
    scene.spawn(hv.Gob(hv.box(80, 4), 300, 490), hv.Physics(mass=math.inf), hv.OneWay())
    scene.add_button("Größe", 60, 560)
    rock = hv.Gob(scene.assets.add("rock", Image.new("RGB", (60, 60), "gray")), 500, 250)
    scene.damage(scene.spawn(rock, hv.HitPoints(1), hv.Breakable(2, max_pieces=2)), 1)
    add_map(scene, folder)
    add_machine(scene)
    values = [Mood.CALM, math.inf, (1, 2.0), {3}, {(1, 2): 2**64}, {"b": 1, "a": 2}, Path("a/b")]
    scene.add_resource(Game([*values, np.float32(0.5), np.arange(3, dtype=np.uint8)], ship))
    scene.step(10)
    return scene


def add_menu(scene: hv.Scene) -> None:
    scene.input.bind(jump="space")
    ui.hud(
        scene,
        ui.row(ui.picture(hv.disc(4)), ui.label("Form"), ui.button("Ring", ring)),
        ui.slider("Lives", 3, low=1, high=9, step=1, name="lives"),
        ui.toggle("Hard", True),
        ui.choice("Hat", ["none", "cap"], "cap"),
        ui.text_field("Name", "Ada", name="name"),
        ui.rebind("Jump", "jump"),
        anchor=(1, 0),
    )


def build_room(folder: Path) -> hv.Scene:
    """The second sample: the room of a game, with what the first sample has none of."""
    scene = hv.Scene(assets=folder, title="Room", seed=1)
    scene.register(ring, hv.Grid)
    level = hv.build_level(scene, ["......", "######"], {"#": hv.box(20, 20)}, solid="#")
    scene.spawn(hv.Gob(hv.box(50, 8), 30, 16), hv.Character(air_jumps=1))
    scene.after(0.1, level.set_tile, 30, 30, None)  # Parts the wall under its feet.
    scene.spawn(hv.Gob(hv.box(8, 8), 70, 10), hv.Walker(1, goal=(110, 10)), hv.Trail(), hv.YSort())
    ground = scene.spawn(hv.Gob(hv.box(100, 40), 300, 100), hv.Terrain())
    hv.carve(scene, ground, 300, 80, 15)
    scene.add_resource(hv.Lighting((255, 255, 255)))
    scene.spawn(hv.Gob(None, 300, 200), hv.Light(50), hv.Material(flash=0.5))
    scene.camera.effects = [hv.Bloom(), hv.ColorGrade(), hv.Pixelate(), hv.Vignette()]
    scene.spawn(hv.Gob(None, 100, 300), hv.Hud(), hv.View((40, 40), zoom=0.5))
    scene.spawn(hv.Gob(hv.box(9, 9), 200, 300), hv.Physics(math.inf), hv.Bumper(5), hv.Gate())
    scene.spawn(hv.Gob(hv.box(9, 40), 250, 300), hv.Ladder())
    scene.spawn(hv.StateMachine("rest", timeouts={"rest": (0.5, "dash")}))
    wait = hv.Together(hv.Wait(0.5), hv.WaitFor(hv.Jumped), first=True)
    hv.sequence(scene, wait, hv.Repeat(hv.Call(ring, "bell"), times=2))
    hv.sequence(scene, ui.say(scene, "Well?", choices={"Yes": hv.Call(ring, "yes"), "No": None}))
    add_menu(scene)
    scene.spawn(TileClip((0, 0, 8, 8)), FromPrefab("crate", file="things.toml"))
    level.properties["door"] = "open"
    scene.add_resource(hv.Grid([[1, 0], [2, 3]], 8, origin=(4, 4)))
    for number in range(MANY):  # Enough that a snapshot packs its lists.
        scene.spawn(hv.Button(("odd", "even")[number % 2]))
    return scene


def enter_room(folder: Path) -> hv.Scene:
    title = hv.Scene()
    title.stack.add_resource(hv.KeyMap().bind(fire="f"))
    rooms = hv.Rooms(title, {"hall": hv.Scene, "room": lambda: build_room(folder)})
    rooms.enter("hall")
    title.stack.step(5)
    rooms.enter("room")
    title.stack.step(10)
    return title.stack.top


def write(scene: hv.Scene, name: str) -> None:
    if not (SAMPLES / f"{name}.json").exists():
        scene.save(SAMPLES / f"{name}.json")
        (SAMPLES / f"{name}.snapshot.json").write_bytes(scene.snapshot())


def write_slot(folder: Path) -> None:
    """The hero has moved the hall's crate, and saves in the cave."""

    def room() -> hv.Scene:
        scene = hv.Scene((40, 30), background="blue")
        scene.spawn(hv.Gob(hv.box(4, 4)))
        return scene

    if (sample := SLOTS / f"slot-version{VERSION}.json").exists():
        return
    os.environ["HYPERVIEW_PLAYER_FOLDER"] = str(folder)
    title, slots = hv.Scene(), hv.SaveSlots("Sample")
    rooms = hv.Rooms(title, {"hall": room, "cave": room})
    for name, x in (("hall", 7), ("cave", 9)):
        rooms.enter(name)
        title.stack.top.get(1, hv.Gob).x = x
        title.stack.step(60)
    slots.save(title, 1, "Größe")
    shutil.copy(slots.path(1), sample)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scene, room = build(Path(folder)), enter_room(Path(folder))
        unused = CHECKED.keys() - scene.component_types() - room.component_types()
        if lacking := {kind.__name__ for kind in unused if prefix_of(kind)} - NEVER_AT_REST:
            raise SystemExit(f"give a sample a {', a '.join(sorted(lacking))}")
        write(scene, f"version{VERSION}")
        write(room, f"version{VERSION}-room")
        write_slot(Path(folder))


if __name__ == "__main__":
    main()
