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
@pytest.mark.parametrize("rewound", ["never", "before", "after", "loaded"])
def test_a_buried_body_leaves_by_its_own_corridor_though_another_room_is_nearer(
    kind, rewound, tmp_path
):
    scene = hv.Scene()
    level = level_of(scene, "#######", "#.#...#", "#.#.###", "#.#.#.#", "#######")
    entity, _ = body(scene, kind, 112, 116)
    scene.step(2)
    if rewound == "before":
        scene.restore(scene.snapshot())
    for cell in ((112, 112), (112, 80), (112, 48), (144, 48)):
        level.set_tile(*cell, "#")
    if rewound == "after":
        scene.restore(scene.snapshot())
    if rewound == "loaded":
        scene.save(tmp_path / "save")
        scene.load(tmp_path / "save")
    scene.step(2)
    gob = scene.get(entity, hv.Gob)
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


@pytest.mark.parametrize("load", ["stop", "rider", "aloof"])
@pytest.mark.parametrize("floor", ["wall", "boundary"])
@pytest.mark.parametrize("kind", ["plain", "rigid"])
def test_any_body_stacks_on_a_boundary_as_on_a_wall(load, floor, kind):
    scene = hv.Scene(gravity=(0, 0.3))
    if floor == "wall":
        wall(scene, 0, 600, 800, 620)
    gobs = []
    for n in range(6):
        parts = [hv.Boundary(hv.Edge.BOUNCE)] * (floor == "boundary")
        if load == "aloof":
            parts.append(hv.Filter(flags=2 << n % 2, mask=1 | 4 >> n % 2))
        entity, gob = body(scene, kind, 50, 580 - 26 * n, *parts)
        if load == "stop":
            scene.get(entity, hv.Physics).response = hv.Response.STOP
        if load == "rider":
            scene.spawn(hv.Gob(hv.box(4, 4)), hv.Parent(entity), hv.Outline())
        gobs.append(gob)
    scene.step(150)
    assert [gob.y for gob in gobs] == pytest.approx([588 - 24 * n for n in range(6)], abs=0.5)


@every_kind
@pytest.mark.parametrize("speed", [0.5, 7, 45])
@pytest.mark.parametrize("press", ["velocity", "led", "kinematic"])
@pytest.mark.parametrize("down", [False, True])
def test_a_moving_wall_crushes_nothing_through_a_still_one(kind, speed, press, down):
    scene = hv.Scene(gravity=(0, 0.3))
    wall(scene, -500, 0, 500, 2)
    wall(scene, 20, -500, 22, 0)
    wall(scene, -502, -500, -500, 0)
    wall(scene, -500, -502, 22, -500)
    gobs = [body(scene, kind, x, -12)[1] for x in (-8, 10)]
    gob = hv.Gob(hv.box(60, 60), *((0, -60) if down else (-50, -30.5)))
    motion = hv.Physics(math.inf, motion=press != "led")
    scene.spawn(gob, motion, *[hv.RigidBody(kind=hv.BodyKind.KINEMATIC)] * (press == "kinematic"))
    scene.step(2)
    vx, vy = (0, speed) if down else (speed, 0)
    for _ in range(int(130 / speed) + 3):
        if press == "led":
            gob.x, gob.y = gob.x + vx, gob.y + vy
        else:
            motion.vx, motion.vy = vx, vy
        scene.step()
        assert all(crushed.x < 20 and crushed.y < 0 for crushed in gobs), gobs


def test_rigid_bodies_that_never_meet_do_not_wait_on_one_spot():
    scene = hv.Scene(gravity=(0, 0.3))
    gobs = [body(scene, "rigid", 0, 0, hv.Filter(flags=2, mask=1))[1] for _ in range(60)]
    scene.step(5)
    assert [gob.y for gob in gobs] == pytest.approx([gobs[0].y] * 60)
    assert gobs[0].y > 3


def test_bodies_with_a_joint_are_put_out_of_new_ground_together():
    scene = hv.Scene(gravity=(0, 0.3))
    land = scene.spawn(hv.Gob(hv.box(400, 400), 200, 200), hv.Terrain())
    hv.carve(scene, land, 200, 200, picture=hv.box(300, 360))
    (first, left), (second, right) = (body(scene, "rigid", x, 368) for x in (180, 220))
    scene.spawn(hv.WeldJoint(first, b=second))
    scene.step(3)
    hv.add_ground(scene, land, 200, 340, hv.box(400, 120))
    scene.step(30)
    assert (left.x, left.y, right.x, right.y) == pytest.approx((180, 268, 220, 268), abs=2)


def test_a_dynamic_lift_raises_a_character():
    scene = hv.Scene(gravity=(0, 0.3))
    rail = scene.spawn(hv.Gob(hv.box(4, 4), 200, 5), hv.Physics(math.inf))
    gob = hv.Gob(hv.box(100, 10), 0, 5)
    lift = scene.spawn(gob, hv.RigidBody(), hv.Physics(5, restitution=0))
    scene.spawn(hv.PrismaticJoint(rail, b=lift, axis=(0, -1), motor_speed=1, max_force=50))
    entity, rider = body(scene, "character", 0, -12)
    scene.step(60)
    assert gob.y == pytest.approx(-55, abs=3)
    assert rider.y == pytest.approx(gob.y - 17, abs=0.5)
    assert scene.get(entity, hv.Character).ground == lift


class Room:
    """A closed room of tiles, thin walls or a Boundary, in which anything may happen."""

    inside = shapely.box(32, 32, 288, 192)

    def __init__(self, seed, file):
        self.chance, self.file = random.Random(seed), file
        self.scene = scene = hv.Scene(gravity=(0, 0.3), bounds=self.inside.bounds)
        self.made_of = ("tiles", "bars", "bounds")[seed % 3]
        self.wraps = seed % 2 == 1 and self.made_of != "bounds"
        if self.wraps:  # Two sides of the bounds cut through the room, and two lie in its walls.
            scene.bounds = (31, 60, 250, 193)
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
            if self.wraps:
                parts.append(hv.Boundary(hv.Edge.WRAP))
            if kind != "character" and self.chance.random() < 0.3:
                parts.append(hv.Outline(radius=6))
            x, y = 60 + 50 * (number % 5), 60 + 60 * (number // 5)
            self.bodies.append((kind, body(scene, kind, x, y, *parts)[0]))
        self.press = scene.spawn(hv.Gob(hv.box(30, 6), 265, 37), hv.Physics(math.inf, motion=False))
        self.door = scene.spawn(hv.Gob(hv.box(4, 40), 40, 55), hv.Physics(math.inf))
        rigid = [entity for kind, entity in self.bodies if kind == "rigid"]
        if len(rigid) > 1:
            joint = self.chance.choice([hv.WeldJoint, hv.RevoluteJoint, hv.DistanceJoint])
            scene.spawn(joint(rigid[0], b=rigid[1]))

    def meddle(self):
        chance, scene = self.chance, self.scene
        kind, entity = chance.choice(self.bodies)
        gob = scene.get(entity, hv.Gob)
        match chance.randrange(8):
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
            case 6:  # Right through the room's own walls, and turning.
                x, y, angle = chance.uniform(0, 320), chance.uniform(0, 224), chance.uniform(-3, 3)
                scene.tween(self.door, chance.uniform(0.05, 0.5), x=x, y=y, angle=angle)
            case 7:
                before = scene.state_hash()
                if chance.random() < 0.7:
                    scene.restore(scene.snapshot())
                else:
                    scene.save(self.file)
                    scene.load(self.file)
                assert scene.state_hash() == before


@pytest.mark.parametrize("seed", sorted({*range(SEEDS), 142, 171, 228}))
def test_nothing_leaves_a_closed_room(seed, tmp_path):
    room = Room(seed, tmp_path / "save")
    for _ in range(60):
        room.scene.step(room.chance.randint(1, 4))
        for kind, entity in room.bodies:
            gob = room.scene.get(entity, hv.Gob)
            assert shapely.intersects_xy(room.inside, gob.x, gob.y), (kind, entity, gob.x, gob.y)
        for _ in range(room.chance.randint(1, 3)):
            room.meddle()
