"""What waits is passed over by the kernel, yet its fields read and write as if it were not."""

from collections import OrderedDict
from dataclasses import dataclass

import pytest

import ecs_hyperview as hv


@dataclass
class Signal:
    key: object = None
    other: object = None


def test_a_callback_sees_earlier_timers_after_this_step_and_later_ones_before_it(scene):
    seen = []
    earlier = scene.get(scene.after(1, print), hv.Timer)
    scene.after(0.5, lambda: seen.extend([earlier.seconds, later.seconds]))
    later = scene.get(scene.after(1, print), hv.Timer)
    scene.step(30)
    assert seen == pytest.approx([0.5, 0.5 + 1 / 60])


def test_a_callback_can_make_a_later_timer_due_or_cancel_it_in_the_same_step(scene):
    calls = []

    def meddle():
        scene.get(hurried, hv.Timer).seconds = 0
        scene.despawn(cancelled)

    scene.after(0.5, meddle)
    hurried = scene.after(9, lambda: calls.append("hurried"))
    cancelled = scene.after(0.5, lambda: calls.append("cancelled"))
    scene.step(30)
    assert calls == ["hurried"]


def test_timeouts_and_a_tweens_end_may_be_edited_in_place(scene):
    machine, gob = hv.StateMachine("idle", timeouts={"idle": (9, "roam")}), hv.Gob()
    tween = scene.get(scene.tween(scene.spawn(machine, gob), 1, x=60), hv.Tween)
    scene.step(10)
    machine.timeouts["idle"], tween.end["x"] = (0.5, "flee"), 600
    scene.step(20)
    assert (machine.state, gob.x) == ("flee", pytest.approx(300))


def test_a_retargeted_tween_is_cancelled_with_its_new_target_also_after_a_restore(scene):
    first, second = scene.spawn(hv.Gob()), scene.spawn(hv.Gob())
    tween = scene.tween(first, 1, x=60)
    scene.step()
    scene.get(tween, hv.Tween).target = second
    saved = scene.snapshot()
    for _ in range(2):
        hv.cancel_tweens(scene, first)
        assert scene.alive(tween)
        hv.cancel_tweens(scene, second)
        assert not scene.alive(tween)
        scene.restore(saved)


def test_an_event_reaches_the_waiters_that_it_fits_in_their_order(scene):
    wishes = [{"key": 1}, {}, {"key": [1]}, {"other": 2, "key": 1.0}, {"key": 2}, {"key": {3}}]
    heard = []
    for number, fields in enumerate(wishes):
        hv.sequence(scene, hv.WaitFor(Signal, lambda _, n=number: heard.append(n), **fields))
    scene.step(3)
    scene.emit(Signal(1, 2))
    assert heard == [0, 1, 3]
    for key in ([1], frozenset({3}), 1):
        scene.emit(Signal(key))
    assert heard == [0, 1, 3, 2, 5]


def test_an_event_asks_only_the_waiters_that_name_its_values(scene):
    asked = []

    class Key(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            asked.append(int(self))
            return int(self) == int(other)

    for number in range(200):
        hv.sequence(scene, hv.WaitFor(Signal, key=Key(number)))
    scene.step()
    scene.emit(Signal(Key(7)))
    assert set(asked) == {7}


def test_what_sleeps_goes_in_the_step_after_its_owner(scene):
    owner = scene.spawn(hv.Gob())
    sleepers = [
        scene.after(99, print, owner=owner),
        hv.sequence(scene, hv.Wait(99), owner=owner),
        hv.sequence(scene, hv.WaitFor(Signal), owner=owner),
        scene.tween(owner, 1, x=1, delay_seconds=99),
    ]
    scene.step(10)
    scene.despawn(owner)
    scene.step()
    assert not any(map(scene.alive, sleepers))


def test_a_wait_that_is_shortened_ends_every_sequence_that_is_in_it(scene):
    wait = hv.Wait(99)
    sequences = [hv.sequence(scene, wait) for _ in range(2)]
    scene.step(10)
    wait.seconds = 0.5
    scene.step(19)
    assert all(map(scene.alive, sequences))
    scene.step()
    assert not any(map(scene.alive, sequences))


@pytest.mark.parametrize("shared", [False, True])
def test_timeouts_are_edited_through_the_field_or_through_a_shared_dict(scene, shared):
    table = {"idle": (99, "roam")}
    machines = [hv.StateMachine("idle", timeouts=table if shared else dict(table)) for _ in "ab"]
    for machine in machines:
        scene.spawn(machine)
    scene.step(10)
    for held in [table] if shared else [machine.timeouts for machine in machines]:
        scene.step(2)
        held["idle"] = (0.1, "flee")
    scene.step()
    assert [machine.state for machine in machines] == ["flee", "flee"]


def test_a_list_that_gains_a_holder_between_two_edits_is_followed_for_all(scene):
    first, second = hv.box(1, 1), hv.box(2, 2)
    frames, gobs = [first], [hv.Gob(), hv.Gob()]
    scene.spawn(gobs[0], hv.Animation(frames, speed=0))
    scene.step(3)
    frames[0] = second
    scene.spawn(gobs[1], hv.Animation(frames, speed=0))
    frames[0] = first
    scene.step()
    assert [gob.image for gob in gobs] == [first, first]


def test_a_held_frame_follows_its_gob_and_waits_for_one(scene):
    frames = [hv.box(1, 1), hv.box(2, 2)]
    clip = hv.Animation(frames, frame_seconds=1.0, anchors=[(0.25, 0), (0, 0)])
    entity = scene.spawn(clip)
    scene.step(100)
    scene.add(entity, gob := hv.Gob())
    scene.step(10)
    gob.image, gob.flip_x = None, True
    scene.step()
    assert (gob.image, gob.anchor) == (frames[0], (0.75, 0))
    assert clip.seconds == pytest.approx(11 / 60)


def test_a_playing_tween_follows_its_fields_and_a_replaced_component(scene):
    entity = scene.spawn(hv.Gob())
    tween = scene.get(scene.tween(entity, 1, x=60), hv.Tween)
    scene.step(10)
    scene.add(entity, gob := hv.Gob())
    tween.start["x"], tween.seconds = -60, 2
    scene.step(20)
    assert gob.x == pytest.approx(-30)
    tween.start, tween.elapsed_seconds, tween.delay_seconds = None, 0, 0.5
    scene.step(90)
    assert gob.x == pytest.approx(15)


def _busy_scene():
    """Each kind of waiting, with callbacks that reach into the others."""
    scene, frames = hv.Scene(seed=5), [hv.box(size, size) for size in (1, 2, 3)]
    chance = scene.random

    def meddle():
        kind = chance.choice([hv.Timer, hv.StateMachine, hv.Animation, hv.Lifetime])
        chance.choice(list(scene.query(kind)))[1].seconds = chance.uniform(0.2, 3)
        scene.emit(Signal())

    scene.register(meddle, Signal)
    for _ in range(12):
        seconds = chance.uniform(0.1, 1.5)
        machine = hv.StateMachine("a", timeouts={"a": (seconds, "b"), "b": (0.3, "a")})
        entity = scene.spawn(hv.Gob(), hv.Animation(frames, frame_seconds=seconds), machine)
        scene.spawn(hv.Lifetime(99)), scene.every(2 * seconds, meddle)
        slide = hv.Tween(entity, end={"x": 9}, seconds=0.2, yoyo=True, delay_seconds=seconds)
        race = hv.Together(hv.WaitFor(Signal), hv.Wait(0.1), first=True)
        hv.sequence(scene, hv.Repeat(hv.Wait(seconds), race, slide))
    return scene


def test_a_restored_or_loaded_scene_goes_on_as_one_that_was_never_looked_at(tmp_path):
    untouched, rewound, loaded = _busy_scene(), _busy_scene(), _busy_scene()
    rewound.step(47)
    saved = rewound.snapshot()
    rewound.save(tmp_path / "game.json")
    rewound.step(31)
    rewound.restore(saved)
    loaded.load(tmp_path / "game.json")
    untouched.step(120), rewound.step(73), loaded.step(73)
    assert untouched.state_hash() == rewound.state_hash() == loaded.state_hash()


def test_animations_go_on_after_a_step_in_which_a_frame_was_not_found(scene):
    frames = [hv.box(1, 1), hv.box(2, 2)]
    clips = [hv.Animation(list(frames)) for _ in range(3)]
    for clip in clips:
        scene.spawn(hv.Gob(), clip)
    clips[1].frames[1] = "no such picture.png"
    with pytest.raises(FileNotFoundError):
        scene.step(6)
    clips[1].frames[1] = frames[1]
    scene.step(2)
    assert [gob.image for _, gob in scene.query(hv.Gob)] == [frames[1]] * 3


def test_a_switch_that_a_hook_refuses_leaves_the_clip_and_the_frame(scene):
    idle, run = hv.Animation([hv.box(1, 1)]), hv.Animation([hv.box(2, 2)])
    scene.spawn(hv.Gob(), run)
    entity = scene.spawn(gob := hv.Gob(), idle)
    scene.on_add(hv.Animation, lambda _, clip: clip is idle or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scene.animate(entity, run)
    assert (scene.get(entity, hv.Animation), gob.image) == (idle, idle.frames[0])


def test_a_tween_follows_an_older_one_that_changes_its_length_in_the_same_step(scene):
    older, entity = scene.spawn(), scene.spawn(gob := hv.Gob())
    slide = scene.tween(entity, 1, x=60)
    scene.step(29)
    scene.add(older, hv.Tween(slide, of="Tween", end={"seconds": 3.0}, seconds=2 / 60))
    scene.step()
    assert gob.x == pytest.approx(60 * 0.5 / 2)


def test_a_tweens_end_may_be_edited_in_any_kind_of_dict(scene):
    end = OrderedDict(x=60)
    scene.spawn(hv.Tween(scene.spawn(gob := hv.Gob()), end=end, seconds=1))
    scene.step(10)
    end["x"] = 600
    scene.step(20)
    assert gob.x == pytest.approx(300)


def test_no_timer_is_lost_when_a_callback_runs_the_system_by_hand(scene):
    calls = []
    scene.after(1 / 60, lambda: system.process())
    system = next(it for it in scene.systems if isinstance(it, hv.TimerSystem))
    for steps in range(2, 6):
        scene.after(steps / 60, calls.append, steps)
    scene.step(6)
    assert calls == [2, 3, 4, 5]


def test_a_plugin_can_be_taken_out_of_a_closed_world():
    with hv.World() as world:
        world.use(hv.plugins.animation)
    world.unuse(hv.plugins.animation)
    assert not world.uses(hv.plugins.animation)


@pytest.fixture
def crowd(scene):
    """Three entities in mid-clip."""
    entities = [scene.spawn(hv.Gob(), hv.Animation([hv.box(1, 1), hv.box(2, 2)])) for _ in "abc"]
    scene.step(8)
    return entities


def test_each_of_a_crowd_gets_its_own_copy_of_a_clip_as_that_is_then(scene, crowd):
    frames = [hv.box(3, 3), hv.box(4, 4)]
    clip, old = hv.Animation(frames), [scene.get(it, hv.Animation) for it in crowd]
    changes, watched = scene.changes(hv.Animation), scene.watch(hv.Animation)
    changes.take(), watched.clear()
    scene.animate(crowd[0], clip)
    scene.animate(crowd[1], clip, speed=2)
    clip.loop = False
    scene.animate(crowd[2], clip)
    expected = [
        hv.Animation(frames),
        hv.Animation(frames, speed=2),
        hv.Animation(frames, loop=False),
    ]
    assert [it for _, it in scene.query(hv.Animation)] == expected
    assert [it.image for _, it in scene.query(hv.Gob)] == [frames[0]] * 3
    assert list(changes.take()) == sorted(watched) == crowd
    frames[1] = hv.box(5, 5)
    scene.step(3)
    assert [it.image for _, it in scene.query(hv.Gob)] == [frames[0], frames[1], frames[0]]
    assert [(it.index, it.seconds) for it in old] == [(1, pytest.approx(2 / 60))] * 3


@pytest.mark.parametrize("fault", ["frames", "cues", "speed", "own speed"])
def test_a_clip_that_has_gone_bad_since_the_last_switch_is_refused(scene, crowd, fault):
    clip, playing = hv.Animation([hv.box(3, 3)], cues={}), scene.get(crowd[2], hv.Animation)
    scene.animate(crowd[0], clip), scene.animate(crowd[1], clip)
    if fault == "frames":
        clip.frames.clear()
    elif fault == "cues":
        clip.cues[7] = "step"
    elif fault == "own speed":
        clip.speed = -1
    with pytest.raises(ValueError, match=r"Animation\." + fault.split()[-1]):
        scene.animate(crowd[2], clip, speed=-1 if fault == "speed" else None)
    assert scene.get(crowd[2], hv.Animation) is playing


@pytest.mark.parametrize("listen", ["on_add", "on_remove"])
def test_hooks_hear_of_every_switch(scene, crowd, listen):
    clip, heard = hv.Animation([hv.box(3, 3)]), []
    getattr(scene, listen)(hv.Animation, lambda entity, _: heard.append(entity))
    for entity in crowd:
        scene.animate(entity, clip)
    assert heard == crowd
