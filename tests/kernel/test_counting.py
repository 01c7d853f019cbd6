"""A field that counts time reads, at every moment, as one that is written in each step would."""

import copy
import dataclasses
import gc
import pickle
from random import Random

import pytest

import ecs_hyperview as hv

STEP = 1 / 60


def added(total, term, times):
    for _ in range(times):
        total += term
    return total


def nothing():
    pass


def test_a_count_has_the_very_bits_of_repeated_addition_however_seldom_it_is_read(scene):
    random, picture = Random(1), hv.box(2, 2)
    lifetimes = [60, 64.0, 1e9, 1e17, *(random.uniform(55, 300) for _ in range(40))]
    # Powers of two in the step's rate make ties, whose rounding depends on the sum so far.
    speeds = [
        0.0,
        1e-300,
        60 * (1 + 2**-44),
        60 * 3 * 2**-46,
        *(random.random() for _ in range(40)),
    ]
    starts = [0.0, 1.0, 0.0, 100.0, *(random.uniform(0, 5) for _ in range(40))]
    downs = [hv.Lifetime(seconds) for seconds in lifetimes]
    ups = [
        hv.Animation([picture], frame_seconds=1e6, speed=speed, seconds=start)
        for speed, start in zip(speeds, starts, strict=True)
    ]
    for down, up in zip(downs, ups, strict=True):
        scene.spawn(down), scene.spawn(hv.Gob(), up)
    for steps in (1, 2, 17, 700, 2500):
        scene.step(steps)
        lifetimes = [added(it, -STEP, steps) for it in lifetimes]
        starts = [added(it, STEP * by, steps) for it, by in zip(starts, speeds, strict=True)]
        assert [it.seconds for it in downs] == lifetimes
        assert [it.seconds for it in ups] == starts


def test_each_timer_fires_in_the_step_in_which_counting_down_reaches_zero(scene):
    random, fired, expected = Random(2), [], []
    waits = [n / 60 + nudge for n in (1, 7, 60) for nudge in (-2e-7, 0, 1e-7, 2e-7)]
    for number, left in enumerate(waits + [random.uniform(0, 4) for _ in range(100)]):
        scene.after(left, lambda n: fired.append((scene.steps, n)), number)
        step = 0
        while (left := left - STEP) > 1e-7:
            step += 1
        expected.append((step, number))
    scene.step(241)
    assert fired == sorted(expected)


def test_a_counting_component_is_a_plain_dataclass(scene):
    lifetime = hv.Lifetime(2)
    scene.spawn(lifetime)
    scene.step(30)
    left = added(2, -STEP, 30)
    copies = [copy.copy(lifetime), copy.deepcopy(lifetime), dataclasses.replace(lifetime)]
    copies.append(pickle.loads(pickle.dumps(lifetime)))
    assert repr(lifetime) == f"Lifetime(seconds={left})"
    assert (lifetime, dataclasses.astuple(lifetime)) == (hv.Lifetime(left), (left,))
    assert scene.query(hv.Lifetime).read(hv.Lifetime, "seconds").tolist() == [[left]]
    scene.step(5)
    assert copies == [hv.Lifetime(left)] * 4


def test_a_column_written_to_sleeping_rows_counts_from_its_new_value(scene):
    entities = [scene.spawn(hv.Lifetime(9)) for _ in range(2)]
    scene.step(5)
    scene.query(hv.Lifetime).write(hv.Lifetime, seconds=[0.5, 20.0])
    scene.step(30)
    assert [scene.alive(it) for it in entities] == [False, True]
    assert scene.get(entities[1], hv.Lifetime).seconds == added(20, -STEP, 30)


def test_a_count_stops_when_it_leaves_the_world_and_outlasts_the_world():
    world, removed, kept = hv.Scene(), hv.Lifetime(5), hv.Lifetime(5)
    entity, _ = world.spawn(removed), world.spawn(kept)
    world.step(10)
    world.remove(entity, hv.Lifetime)
    world.step(10)
    del world
    gc.collect()
    assert (removed.seconds, kept.seconds) == (added(5, -STEP, 10), added(5, -STEP, 20))


def test_a_component_of_two_worlds_is_counted_by_both():
    worlds, lifetime = (hv.Scene(), hv.Scene()), hv.Lifetime(1)
    entity, _ = (world.spawn(lifetime) for world in worlds)
    for _ in range(2):
        for world in worlds:
            world.step(14)
    assert lifetime.seconds == added(1, -STEP, 56)
    worlds[0].step(4)
    assert not worlds[0].alive(entity)


def test_a_count_stands_still_while_its_system_does_not_run(scene):
    machine = hv.StateMachine("idle")
    scene.spawn(machine)
    scene.step(3)
    scene.frozen_steps = 4
    scene.step(4), scene.step_paused()
    scene.remove_system(hv.StateMachineSystem)
    scene.step(4)
    scene.add_system(hv.StateMachineSystem)
    scene.step(2)
    assert machine.seconds == added(0.0, STEP, 5)


def test_a_pass_that_fails_has_counted_only_the_timers_before_the_failure(scene):
    first, bad, last = (scene.get(scene.after(9, nothing), hv.Timer) for _ in range(3))
    scene.step(5)
    bad.seconds = float("nan")
    with pytest.raises(ValueError, match=r"Timer\.seconds"):
        scene.step()
    bad.seconds = 1
    scene.step(2)
    assert (first.seconds, last.seconds) == (added(9, -STEP, 8), added(9, -STEP, 7))


def test_lists_of_writes_hear_of_a_count_in_every_step(scene):
    entity = scene.after(9, nothing)
    seconds, others = scene.changes(hv.Timer, "seconds"), scene.changes(hv.Timer, "owner")
    watched = scene.watch(hv.Timer, writes=True)
    seconds.take(), others.take()
    for _ in range(3):
        watched.clear()
        scene.step()
        assert (list(seconds.take()), seconds.take(), others.take()) == ([entity], {}, {})
        assert watched == {entity}


def test_a_snapshot_keeps_the_count_of_its_time_and_hashes_by_it(scene):
    scene.register(nothing)
    timer = scene.get(scene.after(9, nothing), hv.Timer)
    scene.step(20)
    saved, digest = scene.snapshot(), scene.state_hash()
    scene.step(20)
    scene.steps = 20
    assert scene.state_hash() != digest
    for state in (saved, bytes(saved)):
        scene.restore(state)
        assert (timer.seconds, scene.state_hash()) == (added(9, -STEP, 20), digest)
        scene.step(7)


def test_a_count_that_is_deleted_and_set_again_runs_from_its_new_value(scene):
    scene.spawn(lifetime := hv.Lifetime(9))
    scene.step(5)
    del lifetime.seconds
    lifetime.seconds = 1.0
    scene.step(5)
    assert lifetime.seconds == added(1.0, -STEP, 5)
