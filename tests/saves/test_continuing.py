"""Saving, loading and going on gives what an unbroken run gives."""

import os
import subprocess
import sys

import mixed_game
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from mixed_game import build, look_alike, observe, pile, rocks, walls
from mixed_world import EVERY_FEATURE

import ecs_hyperview as hv
from ecs_hyperview.saves.memory import RewindState


@settings(max_examples=int(os.environ.get("SAVE_EXAMPLES", 8)))
@given(
    seed=st.integers(0, 10_000),
    features=st.lists(st.sampled_from(EVERY_FEATURE), min_size=2, unique=True),
    before=st.integers(0, 45),
    way=st.sampled_from(["file", "snapshot", "moment"]),
    with_map=st.booleans(),
)
@example(seed=1, features=EVERY_FEATURE, before=30, way="file", with_map=True)
def test_a_load_goes_on_like_an_unbroken_run(
    tmp_path_factory, seed, features, before, way, with_map
):
    folder = tmp_path_factory.mktemp("game")
    unbroken, saved, fresh = (build(seed, features, folder if with_map else None) for _ in "abc")
    unbroken.step(before + 25)
    saved.step(before)
    then = observe(saved), saved.state_hash()
    saved.save(folder / "save.json")
    snapshot, moment = saved.snapshot(), RewindState(saved)
    saved.step(7)
    if way == "moment":
        moment.restore()
    for scene in (fresh,) if way == "moment" else (fresh, saved):
        scene.load(folder / "save.json") if way == "file" else scene.restore(snapshot)
    for scene in (fresh, saved):
        assert (observe(scene), scene.state_hash()) == then
        scene.step(25)
        assert observe(scene) == observe(unbroken)
        assert scene.state_hash() == unbroken.state_hash()


def test_restoring_at_every_step_changes_nothing():
    unbroken, broken = build(5, EVERY_FEATURE), build(5, EVERY_FEATURE)
    for _ in range(40):
        unbroken.step()
        broken.restore(broken.snapshot())
        broken.step()
    assert {"collided", "separated", "broken"} <= set(unbroken.resource(mixed_game.Game).events)
    assert observe(broken) == observe(unbroken)
    assert look_alike(broken, unbroken)


def test_another_process_with_another_hash_seed_goes_on_alike(tmp_path):
    scene = build(2)
    scene.spawn(mixed_game.Rock(hits={"a", "set", "of", "words"}))
    scene.step(20)
    scene.save(tmp_path / "save.json")
    scene.step(20)
    program = (
        "import sys, mixed_game; scene = mixed_game.build(2); scene.load(sys.argv[1]); "
        "scene.step(20); print(scene.state_hash())"
    )
    for hash_seed in "12":
        path = os.pathsep.join([os.path.dirname(hv.__path__[0]), *sys.path])
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": path}
        command = [sys.executable, "-c", program, tmp_path / "save.json"]
        assert subprocess.check_output(command, env=environment, text=True).strip() == (
            scene.state_hash()
        )


def test_rigid_bodies_and_joints_return_with_their_place_and_motion():
    scene, fresh = build(1, [walls], rigid=True), build(2, [walls], rigid=True)
    scene.gravity = (0, 0.3)
    scene.step(20)
    fresh.restore(scene.snapshot())
    assert observe(fresh) == observe(scene)
    assert (len(fresh.bodies), fresh.state_hash()) == (6, scene.state_hash())
    scene.step(10)
    fresh.step(10)
    for entity, gob, _ in scene.query(hv.Gob, hv.RigidBody):
        twin = fresh.get(entity, hv.Gob)
        assert (twin.x, twin.y) == pytest.approx((gob.x, gob.y), abs=1)


def test_a_refused_load_leaves_even_rigid_bodies_exactly_as_they_were():
    scene, twin = build(1, [walls, pile], rigid=True), build(1, [walls, pile], rigid=True)
    damaged = scene.snapshot().replace(b'"zoom":', b'"size":')
    scene.step(10)
    with pytest.raises(hv.BadFileError, match="Camera"):
        scene.restore(damaged)
    scene.step(10)
    twin.step(20)
    assert observe(scene) == observe(twin)


def test_quick_save_and_quick_load_keys_go_on_exactly():
    unbroken, scene, slot = build(3, [walls, rocks]), build(3, [walls, rocks]), []
    scene.on_press("s")(lambda: slot.append(scene.snapshot()))
    scene.on_press("l")(lambda: scene.restore(slot[0]))
    for key in "sl":
        scene.step(10)
        scene.input.tap(key)
    scene.step(1 + 20)
    unbroken.step(10 + 20)
    assert observe(scene) == observe(unbroken)
