"""Box2D kills the process when it is misused. No order of our calls may lead to that."""

import contextlib
import gc
import math
import os
import random
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from rigid import crate, floor, motion, place
from rocks import block, record, spawn_rock

import ecs_hyperview as hv
from ecs_hyperview.components.rules import check

EXTREMES = [0, 1e-9, 1e-3, 1e6, 1e9, 1e15]
numbers = st.sampled_from([-40, -3, -0.5, 0.1, 1, 7, 25, 60] * 3 + EXTREMES + [-1e9])
sizes = numbers.map(abs)
points = st.tuples(numbers, numbers)
picks = st.integers(0, 11)
shapes = st.one_of(
    st.builds(hv.CircleShape, sizes, center=points),
    st.builds(hv.BoxShape, sizes, sizes, center=points, angle=numbers),
    st.builds(hv.CapsuleShape, points, points, sizes),
    st.builds(hv.PolygonShape, st.lists(points, max_size=5)),
)
bodies = st.builds(
    hv.RigidBody,
    st.sampled_from([hv.BodyKind.DYNAMIC] * 3 + list(hv.BodyKind)),
    friction=sizes,
    bullet=st.booleans(),
    fixed_rotation=st.booleans(),
    shapes=st.none() | st.lists(shapes, max_size=3),
)
masses = sizes | st.just(math.inf)
JOINTS = [hv.RevoluteJoint, hv.DistanceJoint, hv.PrismaticJoint, hv.WeldJoint, hv.WheelJoint]
FIELDS = [
    *((hv.Gob, name) for name in ("x", "y", "angle", "scale", "width")),
    *((hv.Physics, name) for name in ("mass", "vx", "vy", "spin", "drag", "gravity_scale")),
    *((joint, name) for joint in JOINTS for name in ("hertz", "damping_ratio")),
    *((joint, "motor_speed") for joint in JOINTS if joint is not hv.WeldJoint),
]
ACTIONS = ["despawn", "unload", "load", "reload", "unrigid", "rigid", "no_gob", "no_physics"]
EVENTS = [hv.Collided, hv.Separated, hv.BodyLoaded, hv.BodyUnloaded, hv.BodyFailed]


def refusals():
    return contextlib.suppress(ValueError, KeyError, hv.BodyError)


class AnyCalls(RuleBasedStateMachine):
    """Acts on living and dead entities alike, from outside a step and from handlers."""

    @initialize(bounded=st.booleans())
    def start(self, bounded):
        self.scene = scene = hv.Scene(
            gravity=(0, 0.5), bounds=(-99, -99, 99, 99) if bounded else None
        )
        self.handles, self.plans, self.saved, self.depth = [], [], None, 0
        self.entities = [floor(scene, 30), block(scene, 0, -30)]
        self.entities += [crate(scene, 15 * i, 20 - 8 * i) for i in range(4)]
        self.entities.append(scene.spawn(hv.RevoluteJoint(3, b=4)))
        for kind in EVENTS:
            scene.on(kind, self.follow_plan)
        scene.register(plan=self.follow_plan)
        scene.step()

    def teardown(self):
        if hasattr(self, "scene"):
            self.scene.close()
            assert not any(handle.is_valid for handle in self.handles)

    def pick(self, index):
        return self.entities[-1 - index % len(self.entities)]

    def follow_plan(self, _):
        if self.plans:
            self.act(*self.plans.pop())

    @rule(index=picks, action=st.sampled_from(ACTIONS))
    def act(self, index, action):
        scene, entity = self.scene, self.pick(index)
        with refusals():
            {
                "despawn": scene.despawn,
                "unload": scene.bodies.unload,
                "load": scene.bodies.load,
                "reload": scene.bodies.reload,
                "unrigid": lambda e: scene.remove(e, hv.RigidBody),
                "rigid": lambda e: scene.add(e, hv.RigidBody()),
                "no_gob": lambda e: scene.remove(e, hv.Gob),
                "no_physics": lambda e: scene.remove(e, hv.Physics),
            }[action](entity)

    @rule(plans=st.lists(st.tuples(picks, st.sampled_from(ACTIONS)), max_size=3))
    def act_in_the_next_handlers(self, plans):
        self.plans += plans

    @rule(at=points, size=sizes, mass=masses, vx=numbers, body=st.none() | bodies, hook=picks)
    def spawn(self, at, size, mass, vx, body, hook):
        if body and hook < 4:
            setattr(body, ["configure_def", "configure_body"][hook % 2], self.follow_plan)
        parts = [hv.Gob(None, *at, width=size, height=10), hv.Physics(mass, vx=vx), body]
        with refusals():
            self.entities.append(self.scene.spawn(*filter(None, parts)))

    @rule(
        kind=st.sampled_from(JOINTS), a=picks, b=st.none() | picks, at=points, limit=st.booleans()
    )
    def join(self, kind, a, b, at, limit):
        fields = {"anchor_a" if kind is hv.DistanceJoint else "anchor": at}
        if limit and kind is not hv.WeldJoint:
            fields["limits"] = tuple(sorted(at))
        joint = kind(self.pick(a), b=b and self.pick(b), **fields)
        with refusals():
            self.entities.append(self.scene.spawn(joint))

    @rule(index=picks, at=points)
    def grab(self, index, at):
        self.entities.append(self.scene.spawn(hv.MouseJoint(self.pick(index), target=at)))

    @rule(field=st.sampled_from(FIELDS), index=picks, value=numbers | st.just(math.nan))
    def write(self, field, index, value):
        kind, name = field
        if rows := list(self.scene.query(kind)):
            part = rows[index % len(rows)][1]
            before = getattr(part, name)
            setattr(part, name, value)
            try:
                self.scene.step()
                # A step does not look at an entity that takes no part.
                check(0, part)
            except ValueError as error:
                assert f"{kind.__name__}.{name}" in str(error)  # noqa: PT017
                setattr(part, name, before)

    @rule(index=picks, which=picks, push=points, shape=shapes, use=st.integers(0, 4))
    def use_a_handle(self, index, which, push, shape, use):
        with refusals():
            self.handles.append(self.scene.bodies.handle(self.pick(index)))
        if self.handles:
            handle = self.handles[-1 - which % 2 % len(self.handles)]
            with refusals():
                [
                    lambda: handle.add_shape(shape),
                    lambda: handle.apply_force(*push, at=push[::-1]),
                    lambda: handle.apply_impulse(*push, at=push[::-1]),
                    lambda: handle.apply_torque(push[0]),
                    lambda: setattr(handle, "awake", not handle.awake),
                ][use]()

    @rule(gravity=points)
    def set_gravity(self, gravity):
        self.scene.gravity = gravity

    @rule()
    def save_or_restore(self):
        if self.saved is None:
            self.saved = self.scene.snapshot()
        else:
            self.scene.restore(self.saved)
            self.saved = None

    @rule(count=st.integers(1, 4))
    def step(self, count):
        self.scene.step(count)

    @invariant()
    def the_count_is_right_and_every_body_is_finite(self):
        scene = self.scene
        loaded = [e for e, _ in scene.query(hv.RigidBody) if scene.bodies.is_loaded(e)]
        assert len(scene.bodies) == len(loaded)
        for entity in loaded:
            assert scene.bodies.entity_of(scene.bodies.handle(entity)) == entity
            if scene.has(entity, hv.Gob, hv.Physics):
                assert all(map(math.isfinite, motion(scene, entity)))


TestAnyCalls = AnyCalls.TestCase
TestAnyCalls.settings = settings(
    max_examples=int(os.environ.get("RIGID_EXAMPLES", 40)),
    stateful_step_count=40,
    phases=[Phase.generate],
)


def test_a_thousand_scenes_made_and_dropped():
    gc.disable()
    try:
        for i in range(1000):
            scene = hv.Scene()
            scene.bodies.load(crate(scene, 0, 0))
            assert len(scene.bodies) == 1
            if i % 3 == 0:
                scene.close()
    finally:
        gc.enable()


def test_the_scene_past_box2ds_limit_is_told_so_and_can_try_again():
    with contextlib.ExitStack() as stack:
        scenes, failed = [], []
        while not failed:
            scenes.append(scene := stack.enter_context(hv.Scene()))
            scene.on(hv.BodyFailed, failed.append)
            scene.bodies.load(crate(scene, 0, 0, vx=1))
        assert len(scenes) <= 129
        assert "128 scenes" in failed[0].reason
        scenes[0].close()
        scene.bodies.load(1)
        # Collecting the closed scene must not free the world that has taken its place.
        del scenes[0]
        gc.collect()
        scene.step(5)
        assert place(scene, 1) == pytest.approx((5, 0), abs=1e-4)


def heap(seed, steps=90):
    """Rigid and plain rocks, some chained, poured into a heap. Returns the scene's hash."""
    with hv.Scene(gravity=(0, 0.4), seed=seed) as scene:
        floor(scene, 120)
        chance = random.Random(seed)
        for i in range(24):
            rock = spawn_rock(scene, chance, i % 6 * 32, i // 6 * 32, vx=chance.uniform(-2, 2))
            scene.get(rock, hv.Physics).restitution = 0.2
            if i % 5:
                scene.add(rock, hv.RigidBody(), hv.HitPoints(12), hv.Breakable())
            if i % 5 == 2:
                scene.spawn(hv.DistanceJoint(rock - 1, b=rock))
        scene.step(steps)
        return scene.state_hash()


def test_threads_and_repeats_give_the_same_state():
    alone = [heap(seed, 50) for seed in (1, 2)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(heap, (1, 2), (50, 50))) == alone
    assert alone[0] != alone[1]


def run_python(code, **env):
    paths = os.pathsep.join([os.path.dirname(__file__), *sys.path])
    env = {**os.environ, "PYTHONPATH": paths, **env}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_another_process_gives_the_same_state():
    code = "from test_safety import heap; print(heap(3))"
    assert run_python(code, PYTHONHASHSEED="4711") == heap(3)


def test_box2d_is_imported_only_for_a_rigid_body_and_exit_is_clean():
    code = """
import sys, ecs_hyperview as hv
scene = hv.Scene()
ball = scene.spawn(hv.Gob(hv.disc(5)), hv.Physics(vx=1))
scene.step(3)
print("pyb2d3" in sys.modules, len(scene.bodies))
scene.add(ball, hv.RigidBody())
scene.step(3)
print("pyb2d3" in sys.modules)
"""
    assert run_python(code).split() == ["False", "0", "True"]


def test_a_script_that_never_closes_its_scene_ends_in_silence():
    code = """
import dataclasses, ecs_hyperview as hv
@dataclasses.dataclass
class Score:
    points: int = 0
scene = hv.Scene()
scene.register(Score)
scene.spawn(hv.RevoluteJoint(scene.spawn(hv.Gob(hv.box(4, 4)), hv.RigidBody(), Score())))
scene.step()
print(len(scene.bodies))
"""
    assert run_python(code) == "1"


def assert_finite(scene):
    for entity, _ in scene.query(hv.Physics):
        assert all(map(math.isfinite, motion(scene, entity)))


@pytest.mark.parametrize("how", ["spawned", "put", "plain"])
def test_two_thousand_on_a_point_stay_bounded(scene, how):
    scene.gravity = (0, 0.5)
    floor(scene)
    crate(scene, 0, 480)
    make = block if how == "plain" else crate
    crowd = [make(scene, 30 * i * (how == "put"), 480, 20, 20) for i in range(2000)]
    if how == "put":
        scene.step()
        for entity in crowd:
            scene.get(entity, hv.Gob).x = 0
    with pytest.warns(RuntimeWarning, match="crowded"):
        scene.step(3)
    assert_finite(scene)
    assert how == "plain" or len(scene.bodies) == 2001


def test_bodies_that_wait_in_a_crowd_enter_as_it_thins(scene):
    burst = [crate(scene, 0, 0, 10, 10, vx=100) for _ in range(60)]
    with warnings.catch_warnings(action="ignore"):
        scene.step(5)
    assert [round(place(scene, entity)[0], -2) for entity in burst] == [
        *[500] * 24,
        *[400] * 24,
        *[300] * 12,
    ]


def test_a_scene_a_billion_pixels_out_is_as_good_as_one_at_home(scene):
    scene.gravity = (0, 0.5)
    block(scene, 1e9, 1e9 + 20, 400, 20, mass=math.inf)
    body = crate(scene, 1e9, 1e9 - 100)
    scene.step(100)
    assert place(scene, body) == pytest.approx((1e9, 1e9), abs=1)


def test_a_million_pixels_a_step_stops_at_a_wall_or_flies_on(scene):
    block(scene, 500, 0, 2, 100, mass=math.inf)
    stopped, free = crate(scene, 0, 0, vx=1e6), crate(scene, 0, 500, vx=1e6)
    scene.step(20)
    assert place(scene, stopped)[0] < 500
    assert place(scene, free) == pytest.approx((2e7, 500), rel=1e-5)
    assert_finite(scene)


def test_masses_a_million_to_one_and_a_crush_stay_finite(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    crate(scene, 0, 490)
    heavy = crate(scene, 0, 400, mass=1e6)
    crate(scene, 200, 490)
    block(scene, 200, 400, 100, 20, mass=math.inf, vy=1)
    scene.step(200)
    assert_finite(scene)
    assert 460 < place(scene, heavy)[1] < 500


def test_a_body_may_shrink_to_nothing_and_grow_again(scene):
    body = crate(scene, 0, 0, vx=1, mass=3)
    failed = record(scene, hv.BodyFailed)
    for scale in (1, 0, 1e-9, 1):
        scene.get(body, hv.Gob).scale = scale
        scene.step(2)
    assert (failed, scene.bodies.inertia(body)) == ([], pytest.approx(200))
    assert place(scene, body) == pytest.approx((8, 0), abs=1e-4)
