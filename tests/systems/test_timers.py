import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.timers import MAX_CALLS


def stamp(scene):
    """A list, and a callback that appends the number of the step to it."""
    steps = []
    return steps, lambda: steps.append(scene.steps + 1)


def test_after_calls_once_on_time_with_its_arguments(scene):
    calls = []
    timer = scene.after(1, lambda *args: calls.append((scene.steps + 1, *args)), "a", 2)
    scene.step(130)
    assert calls == [(60, "a", 2)]
    assert not scene.alive(timer)


def test_every_does_not_drift(scene):
    steps, note = stamp(scene)
    scene.every(0.025, note)
    scene.step(600)
    assert steps == [(3 * call + 1) // 2 for call in range(1, 401)]


def test_times_limits_it_and_it_works_as_a_decorator(scene):
    steps, note = stamp(scene)
    assert scene.every(0.1, times=3)(note) is note
    scene.step(60)
    assert (steps, len(scene)) == ([6, 12, 18], 0)


def test_despawning_it_or_its_owner_cancels_it(scene):
    steps, note = stamp(scene)
    owner = scene.spawn()
    scene.after(0.2, scene.despawn, owner)
    scene.every(0.1, note, owner=owner)
    scene.despawn(scene.after(0.1, note))
    scene.step(30)
    assert (steps, len(scene)) == ([6], 0)


def test_a_timer_made_by_a_timer_waits_for_the_next_step(scene):
    steps, note = stamp(scene)

    def again():
        note()
        scene.after(0, again)

    scene.after(0, again)
    scene.step(3)
    assert steps == [1, 2, 3]


def test_a_tiny_period_is_bounded(scene):
    steps, note = stamp(scene)
    scene.every(1e-12, note)
    scene.step(2)
    assert len(steps) == 2 * MAX_CALLS


def test_a_callback_that_raises_is_not_called_again(scene):
    scene.after(0, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scene.step()
    scene.step()
    assert len(scene) == 0


def test_bad_values_are_named(scene):
    with pytest.raises(ValueError, match=r"Timer\.seconds"):
        scene.after(-1, print)
    with pytest.raises(ValueError, match=r"Timer\.period_seconds"):
        scene.every(0, print)
    with pytest.raises(ValueError, match=r"Timer\.callback"):
        scene.after(1, "print")


def test_a_saved_timer_goes_on_in_another_scene():
    def build():
        scene, calls = hv.Scene(), []

        def ring(word):
            calls.append((scene.steps + 1, word))

        scene.register(ring)
        return scene, ring, calls

    (first, ring, _), (second, _, calls) = build(), build()
    first.every(0.5, ring, "ding")
    first.step(40)
    second.restore(first.snapshot())
    second.step(60)
    assert calls == [(60, "ding"), (90, "ding")]


def test_a_generator_function_is_refused(scene):
    def cutscene():
        yield 1

    with pytest.raises(TypeError, match="cutscene is a generator function"):
        scene.after(1, cutscene)


def test_a_callback_that_raises_lets_the_step_finish(scene):
    calls = []
    scene.after(0, lambda: 1 / 0)
    scene.after(0, calls.append, "second")
    scene.spawn(gob := hv.Gob(), hv.Physics(vx=1))
    with pytest.raises(ZeroDivisionError):
        scene.step()
    assert (calls, gob.x, scene.steps) == (["second"], 1, 1)


def test_a_period_of_a_ten_thousandth_of_a_second_loses_no_call(scene):
    steps, note = stamp(scene)
    scene.every(1e-4, note)
    scene.step(6)
    assert len(steps) == 1000
