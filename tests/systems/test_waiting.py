"""What waits is passed over by the kernel, yet its fields read and write as if it were not."""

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
