import math

import pytest
from rigid import crate, floor, motion, place
from rocks import record, velocity

import ecs_hyperview as hv


def test_adding_then_removing_counts_0_1_0(scene):
    entity = scene.spawn(hv.Gob(hv.box(10, 10)), hv.RigidBody())
    events = record(scene, hv.BodyLoaded), record(scene, hv.BodyUnloaded)
    assert scene.get(entity, hv.Physics) == hv.Physics(restitution=0)
    assert len(scene.bodies) == 0
    scene.step(3)
    assert len(scene.bodies) == 1
    scene.remove(entity, hv.RigidBody)
    assert len(scene.bodies) == 0
    assert events == ([hv.BodyLoaded(entity)], [hv.BodyUnloaded(entity)])
    scene.get(entity, hv.Physics).vx = 2
    scene.step(5)
    assert place(scene, entity) == (10, 0)


def test_hooks_run_in_order_and_reload_skips_the_first(scene):
    calls = []

    def define(definition):
        calls.append(("def", definition.x, definition.vx, len(scene.bodies)))
        definition.y, definition.vx = 50, 2

    def finish(handle):
        calls.append(("body", scene.bodies.entity_of(handle)))

    body = crate(scene, 7, 0, vx=1, body=hv.RigidBody(configure_def=define, configure_body=finish))
    scene.step(10)
    assert place(scene, body) == pytest.approx((27, 50))
    scene.bodies.reload(body)
    assert motion(scene, body) == (7, 50, 0, 2, 0, 0)
    scene.bodies.reload(body, at=(300, 200))
    scene.step()
    assert place(scene, body) == pytest.approx((302, 200))
    scene.bodies.reload(body)
    assert place(scene, body) == (7, 50)
    assert calls == [("def", 7, 1, 0)] + 4 * [("body", body)]
    assert len(scene.bodies) == 1


def test_an_unloaded_entity_stays_put_touches_nothing_and_can_be_reused(scene):
    body, other = crate(scene, 0, 0, vx=1), crate(scene, -100, 0, vx=5)
    gone, hits = record(scene, hv.BodyUnloaded), record(scene, hv.Collided)
    scene.step(5)
    scene.bodies.unload(body)
    scene.bodies.unload(body)
    scene.step(40)
    assert (len(gone), hits, scene.bodies.inertia(body)) == (1, [], 0)
    assert place(scene, body) == pytest.approx((5, 0))
    scene.get(body, hv.Gob).x = 150
    scene.bodies.load(body)
    scene.bodies.load(body)
    scene.step(10)
    assert [(hit.a, hit.b) for hit in hits] == [(body, other)]


def test_unloading_before_the_first_step_cancels_the_load(scene):
    body = crate(scene, 0, 0)
    scene.bodies.unload(body)
    scene.step(2)
    assert not scene.bodies.is_loaded(body)


def test_writes_reach_a_sleeping_body(scene):
    body = crate(scene, 0, 0)
    scene.step(60)
    assert not scene.bodies.handle(body).awake
    gob, physics = scene.get(body, hv.Gob), scene.get(body, hv.Physics)
    gob.x, gob.angle, physics.vy, physics.spin = 100, 7, 2, 0.01
    scene.step(10)
    assert motion(scene, body) == pytest.approx((100, 20, 7.1, 0, 2, 0.01), abs=1e-4)
    scene.add(body, hv.Gob(hv.box(5, 5), 1, 2), hv.Physics(vx=1))
    scene.step()
    assert place(scene, body) == pytest.approx((2, 2))


def test_a_change_of_gravity_or_kind_takes_hold(scene):
    body = crate(scene, 0, 0)
    scene.step(60)
    scene.gravity = (0, 1)
    scene.step(4)
    assert velocity(scene, body) == pytest.approx((0, 4), abs=1e-4)
    scene.get(body, hv.RigidBody).kind = hv.BodyKind.KINEMATIC
    scene.step(4)
    assert place(scene, body) == pytest.approx((0, 24), abs=0.2)
    scene.get(body, hv.RigidBody).kind = hv.BodyKind.STATIC
    scene.step(4)
    assert place(scene, body) == pytest.approx((0, 24), abs=0.2)


def test_a_body_may_start_asleep_or_never_sleep(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    hung = crate(scene, 0, 0, body=hv.RigidBody(configure_def=lambda d: setattr(d, "awake", False)))
    alert = hv.RigidBody(configure_def=lambda d: setattr(d, "can_sleep", False))
    alert = crate(scene, 100, 490, body=alert)
    scene.step(90)
    assert place(scene, hung) == (0, 0)
    assert scene.bodies.handle(alert).awake
    scene.bodies.handle(hung).awake = True
    scene.step(10)
    assert place(scene, hung)[1] > 20


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        (lambda: [hv.RigidBody()], "no Gob"),
        (lambda: [hv.Gob(), hv.RigidBody()], "no area"),
        (lambda: [hv.Gob(), hv.RigidBody(shapes=[hv.CircleShape(0)])], "no area"),
        (lambda: [hv.Gob(), hv.RigidBody(shapes=[hv.CircleShape(1e20)])], "reaches"),
        (lambda: [hv.Gob(hv.box(9, 9), 1e20), hv.RigidBody()], "from the scene's origin"),
        (lambda: [hv.Gob(hv.box(9, 9)), hv.RigidBody(configure_def=lambda d: 1 / 0)], "ZeroDiv"),
        (lambda: [hv.Gob(hv.box(9, 9)), hv.RigidBody(configure_body=lambda h: 1 / 0)], "ZeroDiv"),
        (
            lambda: [
                hv.Gob(hv.box(9, 9)),
                hv.RigidBody(configure_def=lambda d: setattr(d, "vx", math.nan)),
            ],
            "BodyDefinition.vx is nan",
        ),
    ],
)
def test_a_failed_body_says_why_once_and_the_scene_goes_on(scene, parts, reason):
    failed = record(scene, hv.BodyFailed)
    loaded, unloaded = record(scene, hv.BodyLoaded), record(scene, hv.BodyUnloaded)
    bad, good = scene.spawn(*parts()), crate(scene, 0.25, 0, vx=1)
    scene.step(5)
    assert [event.entity for event in failed] == [bad]
    assert reason in failed[0].reason
    assert (loaded, unloaded, len(scene.bodies)) == ([hv.BodyLoaded(good)], [], 1)
    assert place(scene, good) == pytest.approx((5.25, 0))


def test_a_failure_that_nothing_listens_for_is_logged(scene, caplog):
    scene.spawn(hv.Gob(), hv.RigidBody())
    scene.step()
    assert "entity 1" in caplog.text
    assert "no area" in caplog.text


@pytest.mark.parametrize("field", ["scale", "width"])
@pytest.mark.parametrize("rewound", [False, True])
def test_a_body_with_no_size_loads_once_it_has_one(scene, field, rewound):
    scene.gravity = (0, 0.5)
    body = scene.spawn(hv.Gob(hv.box(20, 20), **{field: 0}), hv.RigidBody())
    scene.tween(body, 0.2, delay_seconds=0.2, **{field: 1 if field == "scale" else 20})
    failed, loaded = record(scene, hv.BodyFailed), record(scene, hv.BodyLoaded)
    scene.step(10)
    if rewound:
        scene.restore(scene.snapshot())
    assert (place(scene, body), loaded) == ((0, 0), [])
    scene.step(30)
    assert (failed, loaded) == ([], [hv.BodyLoaded(body)])
    assert place(scene, body)[1] > 100


def test_a_hook_may_shape_a_gob_that_has_no_size_at_any_scale(scene):
    hook = hv.RigidBody(configure_body=lambda handle: handle.add_shape(hv.CircleShape(5)))
    scene.spawn(hv.Gob(width=0, height=0), hook)
    scene.step()
    assert len(scene.bodies) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"friction": -1},
        {"kind": "static"},
        {"configure_def": 3},
        {"shapes": [hv.CircleShape(math.nan)]},
        {"shapes": [hv.PolygonShape([(0, 0), (1, 1), (2, 2)])]},
        {"shapes": hv.CircleShape(1)},
    ],
)
def test_a_bad_field_is_refused_by_name(scene, fields):
    with pytest.raises(ValueError, match=f"entity 1: RigidBody.{next(iter(fields))}"):
        scene.spawn(hv.Gob(hv.box(9, 9)), hv.RigidBody(**fields))
    assert len(scene) == 0


@pytest.mark.parametrize("end", ["unload", "reload", "despawn", "close", "restore"])
def test_a_stale_handle_raises(scene, end):
    body = crate(scene, 0, 0)
    scene.step()
    handle = scene.bodies.handle(body)
    assert scene.bodies.handle(body) is handle
    {
        "unload": lambda: scene.bodies.unload(body),
        "reload": lambda: scene.bodies.reload(body),
        "despawn": lambda: scene.despawn(body),
        "close": scene.close,
        "restore": lambda: scene.restore(scene.snapshot()),
    }[end]()
    assert not handle.is_valid
    assert scene.bodies.entity_of(handle) is None
    for name in ("entity", "mass", "inertia", "center_of_mass", "awake"):
        with pytest.raises(hv.BodyError, match="unloaded"):
            getattr(handle, name)
    for use in (
        lambda: handle.apply_force(1, 1),
        lambda: handle.apply_impulse(1, 1),
        lambda: handle.apply_torque(1),
        lambda: handle.apply_angular_impulse(1),
        lambda: handle.add_shape(hv.CircleShape(1)),
        lambda: setattr(handle, "awake", True),
    ):
        with pytest.raises(hv.BodyError, match="unloaded"):
            use()


def test_another_scenes_handle_has_no_entity_here(scene):
    with hv.Scene() as other:
        for each in (scene, other):
            each.bodies.load(crate(each, 0, 0))
        assert scene.bodies.entity_of(other.bodies.handle(1)) is None


def test_added_shapes_collide_show_in_the_outline_and_do_not_pile_up(scene):
    scene.gravity = (0, 0.5)
    floor(scene)
    feet = hv.RigidBody(configure_body=lambda h: h.add_shape(hv.BoxShape(60, 10, center=(0, 15))))
    body = crate(scene, 0, 470, body=feet)
    for _ in range(2):
        scene.step(60)
        assert place(scene, body) == pytest.approx((0, 480), abs=0.3)
        assert scene.outline(body).area == pytest.approx(1000)
        assert scene.bodies.handle(body).center_of_mass == pytest.approx((0, 489), abs=0.3)
        scene.bodies.reload(body)


def test_a_hook_may_give_a_body_all_of_its_shape(scene):
    hook = hv.RigidBody(configure_body=lambda handle: handle.add_shape(hv.CircleShape(10)))
    body = scene.spawn(hv.Gob(), hook)
    scene.step()
    assert scene.bodies.inertia(body) == pytest.approx(50)


@pytest.mark.parametrize("hook", ["configure_def", "configure_body"])
def test_a_hook_may_despawn_its_entity(scene, hook):
    body = crate(scene, 0, 0, body=hv.RigidBody(**{hook: lambda _: scene.despawn(body)}))
    scene.step(2)
    assert len(scene) == len(scene.bodies) == 0


def test_only_a_scene_that_was_given_bounds_unloads_at_them(scene):
    bounded = hv.Scene(bounds=(0, 0, 800, 600))
    events = []
    for each in (scene, bounded):
        body = crate(each, 700, 300, vx=10)
        arriving = crate(each, -200, 300, vx=10)
        ground = crate(each, 0, 900, body=hv.RigidBody(hv.BodyKind.STATIC))
        wrapping = crate(each, 700, 100, 20, 20, hv.Boundary(hv.Edge.WRAP), vx=10)
        for kind in (hv.BoundaryViolated, hv.BodyUnloaded):
            each.on(kind, events.append)
        each.step(30)
        assert all(map(each.bodies.is_loaded, (arriving, ground, wrapping)))
        assert place(each, wrapping) == pytest.approx((200, 100))
    assert scene.bodies.is_loaded(body)
    assert [e for e in events if e.entity == body] == [
        hv.BoundaryViolated(body),
        hv.BodyUnloaded(body),
    ]
    assert place(bounded, body) == pytest.approx((820, 300), abs=10)


def test_a_handler_may_put_a_leaver_back():
    with hv.Scene(bounds=(0, 0, 800, 600)) as scene:
        body = crate(scene, 700, 300, vx=10)
        scene.on(hv.BoundaryViolated, lambda event: scene.bodies.reload(event.entity))
        scene.step(100)
        assert scene.bodies.is_loaded(body)


def test_the_unload_edge_works_without_given_bounds(scene):
    body = crate(scene, 700, 300, 20, 20, hv.Boundary(hv.Edge.UNLOAD), vx=10)
    scene.step(30)
    assert scene.alive(body)
    assert not scene.bodies.is_loaded(body)
