"""Pause, single step, slow motion and rewind, driven frame by frame without a window."""

import math
import threading
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.launch import Launch
from ecs_hyperview.app.playback import Playback, ReplayDiffersError
from ecs_hyperview.app.session import Session
from ecs_hyperview.saves.memory import RewindState
from ecs_hyperview.tools.time_controls import History, TimeControls


def start(launch):
    """A box that the right arrow moves by a pixel a step, and the controls of its session."""
    scene = hv.Scene()
    gob = hv.Gob(hv.box(4, 4))
    scene.spawn(gob)

    @scene.add_system
    def walk(world):
        gob.x += world.input.held("right")

    session = Session(scene.stack.layers, launch)
    session.begin()
    controls = TimeControls(session, keep_history=True)
    controls.history = History(budget_seconds=math.inf)
    controls.start_history()
    return scene, controls


def frames(controls, count, tap=None):
    if tap:
        controls.key(tap, True)
        controls.key(tap, False)
    for _ in range(count):
        controls.frame(1 / 60)


def test_pause_single_step_and_slow_motion():
    scene, controls = start(Launch())
    seen = []
    for key in (None, "f5", "f6", "f5", "f7", "f7", "f7", "f7"):
        before = scene.steps
        frames(controls, 20, key)
        seen.append(scene.steps - before)
    assert seen == [20, 0, 1, 20, 10, 5, 2, 20]
    assert controls.status == ""


def test_rewind_steps_back_and_reaches_ten_seconds():
    scene, controls = start(Launch())
    scene.input.press("right")
    frames(controls, 700)
    frames(controls, 5, "f8")
    assert (scene.steps, scene.get(1, hv.Gob).x) == (699, 699)
    assert controls.status.startswith("paused at step 699")
    controls.key("f8", True)
    for _ in range(110):
        controls.frame(0.1)
    assert scene.get(1, hv.Gob).x == 100
    assert "nothing earlier" in controls.status


def test_a_tight_memory_limit_thins_the_history_and_keeps_its_span(scene):
    limit = len(RewindState(scene)) * 21
    history = History(limit, budget_seconds=math.inf)
    for step in range(1, 1501):
        history.note(scene, step)
        assert history.size <= limit
    assert 900 <= history.back(10_000)[0] <= 930


def test_a_scene_that_cannot_be_saved_plays_on_and_says_why():
    scene, controls = start(Launch())
    scene.spawn(threading.Lock())
    frames(controls, 5)
    frames(controls, 1, "f8")
    assert scene.steps == 5
    assert "cannot rewind" in controls.status
    assert "lock" in controls.status


@pytest.fixture
def recorded():
    """Walks 30 steps, rewinds 3, lets go of the key, and plays 10 more."""
    launch = Launch(save_replay=Path("unwritten.json"))
    scene, controls = start(launch)
    scene.input.press("right")
    frames(controls, 30)
    for _ in range(3):
        frames(controls, 1, "f8")
    scene.input.release("right")
    frames(controls, 10, "f5")
    assert scene.get(1, hv.Gob).x == 27
    return launch.recording


def test_a_recording_keeps_its_rewinds_and_a_replay_repeats_them(recorded):
    assert (recorded.steps, recorded.rewinds) == (40, {30: [29, 28, 27]})
    playback = Playback(recorded)
    scene, controls = start(Launch(playback=playback))
    frames(controls, 100)
    assert (scene.steps, scene.get(1, hv.Gob).x, playback.hashes_checked) == (37, 27, 41)


def test_rewinding_a_replay_goes_back_in_it_with_the_keys_as_they_were(recorded):
    scene, controls = start(Launch(playback=Playback(recorded)))
    frames(controls, 35)
    for _ in range(15):
        frames(controls, 1, "f8")
    assert scene.get(1, hv.Gob).x == 20
    frames(controls, 100, "f5")
    assert (scene.steps, scene.get(1, hv.Gob).x) == (37, 27)


def test_with_few_hashes_a_range_is_named(recorded):
    recorded.hashes = {10: recorded.hashes[10], 20: "0" * 16}
    _, controls = start(Launch(playback=Playback(recorded)))
    with pytest.raises(ReplayDiffersError, match="between steps 11 and 20"):
        frames(controls, 40)
