"""Nothing goes through a wall, whichever solver moves it and however it came to overlap."""

import math
import os
import random

import pytest
import shapely

import ecs_hyperview as hv

KINDS = {
    "plain": lambda: hv.Physics(restitution=0),
    "rigid": hv.RigidBody,
    "character": hv.Character,
    "walker": hv.Walker,
}
SEEDS = int(os.environ.get("WALL_SEEDS", "12"))
every_kind = pytest.mark.parametrize("kind", KINDS)


def level_of(scene, *rows):
    return hv.build_level(scene, list(rows), {"#": hv.box(32, 32)}, solid="#")


def wall(scene, left, top, right, bottom, *parts, **physics):
    gob = hv.Gob(hv.box(right - left, bottom - top), (left + right) / 2, (top + bottom) / 2)
    scene.spawn(gob, hv.Physics(math.inf, **physics), *parts)
    return gob


def body(scene, kind, x, y, *parts, size=(16, 24)):
    gob = hv.Gob(hv.box(*size), x, y)
    return scene.spawn(gob, KINDS[kind](), *parts), gob


@every_kind
@pytest.mark.parametrize("speed", [0, 0.25])
def test_what_grows_under_a_load_stays_on_a_thin_floor(kind, speed):
    scene = hv.Scene(gravity=(0, 0.3))
    wall(scene, -500, 0, 500, 2, vx=speed)
    _, gob = body(scene, kind, 0, -12)
    body(scene, "plain", 0, -30, size=(12, 12))
    scene.step(10)
    for height in (25, 24, 30, 24, 44):
        gob.image = hv.box(16, height)
        scene.step(30)
        if kind != "walker":
            assert gob.y == pytest.approx(-height / 2, abs=0.5)
        assert gob.y < -height / 2 + 0.5


@every_kind
def test_what_grows_too_tall_for_its_corridor_stays_in_it(kind):
    scene = hv.Scene(gravity=(0, 0.3))
    wall(scene, -500, 0, 500, 2)
    wall(scene, -500, -26, 500, -24)
    _, gob = body(scene, kind, 0, -12)
    scene.step(3)
    gob.image = hv.box(16, 30)
    scene.step(60)
    assert -16 < gob.y < -8


@every_kind
@pytest.mark.parametrize("rewound", [False, True])
def test_a_buried_body_leaves_by_its_own_corridor_though_another_room_is_nearer(kind, rewound):
    scene = hv.Scene()
    level = level_of(scene, "#######", "#.#...#", "#.#.###", "#.#.#.#", "#######")
    _, gob = body(scene, kind, 112, 116)
    scene.step(2)
    if rewound:
        scene.restore(scene.snapshot())
    for cell in ((112, 112), (112, 80), (112, 48), (144, 48)):
        level.set_tile(*cell, "#")
    scene.step(2)
    assert (gob.x, gob.y) == pytest.approx((168, 52), abs=1)


@every_kind
def test_ground_that_is_added_over_a_body_lifts_it(kind):
    scene = hv.Scene()
    land = scene.spawn(hv.Gob(hv.box(400, 400), 200, 200), hv.Terrain())
    hv.carve(scene, land, 200, 200, picture=hv.box(300, 360))
    _, gob = body(scene, kind, 200, 366)
    scene.step(3)
    hv.add_ground(scene, land, 200, 340, hv.box(400, 120))
    scene.step(3)
    assert (gob.x, gob.y) == pytest.approx((200, 268), abs=2)


@every_kind
def test_a_wall_at_the_far_side_stops_a_wrap(kind):
    scene = hv.Scene(size=(300, 300))
    wall(scene, 0, 0, 40, 300)
    wall(scene, -50, 112, 350, 130)
    entity, gob = body(scene, kind, 280, 99.5, hv.Boundary(hv.Edge.WRAP))
    for _ in range(60):
        if kind == "character":
            scene.get(entity, hv.Character).move = 1
        else:
            scene.push(entity, 1.5, 0)
        scene.step()
        assert 200 < gob.x < 300


@pytest.mark.parametrize("margin", [0, 20])
def test_a_boundary_bears_a_stack_and_goes_on_the_same_after_a_rewind(margin):
    scene = hv.Scene(gravity=(0, 0.3))
    edge = hv.Edge.BOUNCE
    gobs = [
        body(scene, "plain", 50, 580 - 26 * n, hv.Boundary(edge, margin=margin))[1]
        for n in range(6)
    ]
    scene.step(15)
    snapshot = scene.snapshot()
    scene.step(100)
    heights = [gob.y for gob in gobs]
    assert heights == pytest.approx([588 + margin - 24 * n for n in range(6)])
    scene.restore(snapshot)
    scene.step(100)
    assert [gob.y for _, gob in scene.query(hv.Gob)] == heights
    scene.bounds = (0, 0, 800, 700)
    scene.step(100)
    assert [gob.y - 100 for _, gob in scene.query(hv.Gob)] == pytest.approx(heights)


def test_a_character_stands_walks_and_jumps_on_its_boundary(scene):
    entity, gob = body(scene, "character", 780, 500, hv.Boundary(hv.Edge.BOUNCE))
    character = scene.get(entity, hv.Character)
    character.move = 1
    scene.step(40)
    assert (gob.x, gob.y, character.vy) == pytest.approx((792, 588, 0))
    assert character.on_ground
    character.jump = True
    top = min(scene.step() or gob.y for _ in range(40))
    assert top == pytest.approx(588 - character.jump_height, abs=0.1)


@pytest.mark.parametrize(("bottom", "feet"), [(0, 0), (8, 0), (100, 100)])
def test_a_climber_passes_a_platform_only_if_the_ladder_goes_on_under_it(scene, bottom, feet):
    wall(scene, -100, 0, 100, 16, hv.OneWay())
    wall(scene, -100, 100, 100, 116)
    scene.spawn(hv.Gob(hv.box(20, 100 + bottom), 0, (bottom - 100) / 2), hv.Ladder())
    entity, gob = body(scene, "character", 0, -50)
    scene.get(entity, hv.Character).climb = 1
    scene.step(90)
    assert gob.y + 12 == pytest.approx(feet)


@pytest.mark.parametrize("by_the_game", [False, True])
def test_a_moving_ladder_carries_its_climber(scene, by_the_game):
    ladder = hv.Gob(hv.box(20, 200))
    scene.spawn(ladder, hv.Ladder(), *[hv.Physics(0, vx=3, vy=-1)] * (not by_the_game))
    entity, gob = body(scene, "character", 0, 0)
    character = scene.get(entity, hv.Character)
    character.climb = -1
    scene.step()
    character.climb, hold = 0, (gob.x - ladder.x, gob.y - ladder.y)
    for _ in range(30):
        ladder.x += 3 * by_the_game
        scene.step()
    assert ladder.x >= 90
    assert (gob.x - ladder.x, gob.y - ladder.y) == pytest.approx(hold)


@pytest.mark.parametrize(("friction", "carried"), [(None, 60), (0, 0)])
def test_a_platform_carries_a_stack_and_stops_with_it_unless_it_is_slippery(friction, carried):
    scene = hv.Scene(gravity=(0, 0.3))
    platform = hv.Physics(math.inf, friction=friction)
    scene.spawn(hv.Gob(hv.box(300, 10), 0, 5), platform)
    gobs = [body(scene, "plain", 0, y)[1] for y in (-12, -36)]
    for platform.vx in (0, 2, 0):
        scene.step(30)
    assert [gob.x for gob in gobs] == pytest.approx([carried] * 2)


@pytest.mark.parametrize("rise", [0, 2, 20])
def test_a_character_on_a_lift_carries_a_box_on_its_head(rise):
    scene = hv.Scene(gravity=(0, 0.3))
    lift, motion = hv.Gob(hv.box(900, 2), 0, 1), hv.Physics(math.inf)
    scene.spawn(lift, motion)
    entity, gob = body(scene, "character", 0, -12)
    _, box = body(scene, "plain", 0, -36)
    scene.step(5)
    scene.get(entity, hv.Character).move, motion.vy = 1, -rise
    scene.step(30)
    assert gob.y == pytest.approx(lift.y - 13)
    if rise < 12:
        assert gob.x > 100
        assert (box.x, box.y) == pytest.approx((gob.x, gob.y - 24), abs=rise + 1e-6)


class Room:
    """A closed room of tiles, thin walls or a Boundary, in which anything may happen."""

    inside = shapely.box(32, 32, 288, 192)

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.scene = scene = hv.Scene(gravity=(0, 0.3), bounds=self.inside.bounds)
        self.made_of = ("tiles", "bars", "bounds")[seed % 3]
        rim = "#" if self.made_of == "tiles" else "."
        self.level = level_of(scene, rim * 10, *[rim + "." * 8 + rim] * 5, rim * 10)
        if self.made_of == "bars":
            for sides in (
                (0, 30, 320, 32),
                (0, 192, 320, 194),
                (30, 0, 32, 224),
                (288, 0, 290, 224),
            ):
                wall(scene, *sides)
        self.land = scene.spawn(hv.Gob(hv.box(128, 64), 96, 160), hv.Terrain())
        hv.carve(scene, self.land, 96, 160, 100)
        self.bodies, self.tiles = [], []
        for number in range(10):
            kind = self.chance.choice(list(KINDS))
            parts = [hv.Boundary(hv.Edge.BOUNCE)] * (self.made_of == "bounds")
            if kind != "character" and self.chance.random() < 0.3:
                parts.append(hv.Outline(radius=6))
            x, y = 60 + 50 * (number % 5), 60 + 60 * (number // 5)
            self.bodies.append((kind, *body(scene, kind, x, y, *parts)))
        self.press = scene.spawn(hv.Gob(hv.box(30, 6), 265, 37), hv.Physics(math.inf, motion=False))

    def meddle(self):
        chance, scene = self.chance, self.scene
        kind, entity, gob = chance.choice(self.bodies)
        match chance.randrange(6):
            case 0:
                gob.image = hv.box(chance.randint(12, 30), chance.randint(12, 36))
            case 1:
                if len(self.tiles) > 8:
                    self.level.set_tile(*self.tiles.pop(0), None)
                self.tiles.append((gob.x, gob.y))
                self.level.set_tile(gob.x, gob.y, "#")
            case 2:
                hv.carve(scene, self.land, 96, 160, 100)
                hv.add_ground(scene, self.land, gob.x, gob.y, hv.disc(chance.randint(5, 30)))
            case 3 if kind == "character":
                character = scene.get(entity, hv.Character)
                character.move, character.jump = chance.uniform(-1, 1), not character.jump
                character.vx = chance.uniform(-30, 30)
            case 3 | 4:
                if kind != "character":
                    scene.push(entity, chance.uniform(-30, 30), chance.uniform(-30, 30))
            case 5:
                scene.tween(self.press, 0.3, x=chance.uniform(50, 270), y=chance.uniform(40, 190))


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), 142, 171, 228}))
def test_nothing_leaves_a_closed_room(seed):
    room = Room(seed)
    for _ in range(60):
        room.scene.step(room.chance.randint(1, 4))
        for kind, entity, gob in room.bodies:
            assert shapely.intersects_xy(room.inside, gob.x, gob.y), (kind, entity, gob.x, gob.y)
        for _ in range(room.chance.randint(1, 3)):
            room.meddle()
