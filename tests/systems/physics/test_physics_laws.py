"""Momentum, energy and solidity, over seeded random scenes."""

import math
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rocks import block, energy, escaped, momentum, overlapping, pen, spawn_rock, velocity

import ecs_hyperview as hv

seeds = st.integers(0, 2**32)


def scatter(scene, random, columns, rows, speed, pitch=36, **physics):
    return [
        spawn_rock(
            scene,
            random,
            pitch * (column + 0.5),
            pitch * (row + 0.5),
            mass=random.uniform(0.5, 5),
            vx=random.uniform(-speed, speed),
            vy=random.uniform(-speed, speed),
            **physics,
        )
        for column in range(columns)
        for row in range(rows)
    ]


@settings(max_examples=25)
@given(seeds, st.sampled_from([0, 0.4, 1]), st.sampled_from([0, 0.1]))
def test_free_bodies_keep_momentum_and_never_gain_energy(seed, restitution, spin):
    scene = hv.Scene()
    scatter(scene, Random(seed), 5, 5, 6, restitution=restitution, spin=spin)
    first_momentum, first_energy = momentum(scene), energy(scene)
    last = first_energy
    for _ in range(20):
        scene.step()
        assert energy(scene) <= last * (1 + 1e-12)
        last = energy(scene)
    assert momentum(scene) == approx(first_momentum, abs=1e-9)
    assert (last == approx(first_energy, rel=1e-12)) == (restitution == 1)


@settings(max_examples=20)
@given(seeds, st.sampled_from([2, 10, 60]), st.sampled_from([0.5, 1]))
def test_nothing_passes_through_a_wall_or_into_another_body(seed, speed, restitution):
    scene = hv.Scene()
    pen(scene, 144, 144)
    bodies = scatter(scene, Random(seed), 4, 4, speed, restitution=restitution)
    for _ in range(12):
        scene.step()
        assert not escaped(scene, bodies, 144, 144)
        assert not overlapping(scene, bodies)


@settings(max_examples=8)
@given(seeds, st.sampled_from([(0, 0), (0, 0.5)]))
def test_spinning_bodies_stay_in_their_pen(seed, gravity):
    scene = hv.Scene(gravity=gravity)
    pen(scene, 144, 108)
    bodies = scatter(scene, Random(seed), 4, 3, 8, spin=0.2, restitution=0.7)
    for _ in range(40):
        scene.step()
        assert not escaped(scene, bodies, 144, 108, slack=4)


@settings(max_examples=15)
@given(seeds)
def test_boxes_on_whole_pixels_never_overlap(seed):
    """Whole numbers make corners meet exactly, all the time."""
    random, scene = Random(seed), hv.Scene()
    pen(scene, 60, 60)
    cells = random.sample(range(36), 14)
    speeds = [{"vx": random.randint(-5, 5), "vy": random.randint(-5, 5)} for _ in cells]
    bodies = [
        block(scene, cell % 6 * 10 + 5, cell // 6 * 10 + 5, **speed)
        for cell, speed in zip(cells, speeds, strict=True)
    ]
    first = energy(scene)
    for _ in range(15):
        scene.step()
        assert not escaped(scene, bodies, 60, 60)
        assert not overlapping(scene, bodies)
    assert energy(scene) == approx(first)


@settings(max_examples=25)
@given(seeds)
def test_a_row_agrees_with_solving_one_impact_at_a_time(seed):
    random, scene = Random(seed), hv.Scene()
    xs = [14.0 * n + random.uniform(0, 3) for n in range(12)]
    vs = [random.uniform(-6, 6) for _ in xs]
    ms = [random.uniform(1, 3) for _ in xs]
    bodies = [block(scene, x, 0, mass=m, vx=v) for x, v, m in zip(xs, vs, ms, strict=True)]
    scene.step(4)
    left = 4.0
    while True:
        times = [
            ((xs[n + 1] - xs[n] - 10) / (vs[n] - vs[n + 1]), n)
            for n in range(11)
            if vs[n] > vs[n + 1]
        ]
        time, n = min([*times, (left, -1)])
        xs, left = [x + v * time for x, v in zip(xs, vs, strict=True)], left - time
        if n < 0:
            break
        centre = (ms[n] * vs[n] + ms[n + 1] * vs[n + 1]) / (ms[n] + ms[n + 1])
        vs[n], vs[n + 1] = 2 * centre - vs[n], 2 * centre - vs[n + 1]
    assert [scene.get(e, hv.Gob).x for e in bodies] == approx(xs)
    assert [velocity(scene, e)[0] for e in bodies] == approx(vs)


@pytest.mark.slow
def test_two_hundred_elastic_rocks_for_three_thousand_steps(scene):
    pen(scene, 1000, 500)
    bodies = scatter(scene, Random(1), 20, 10, 3, pitch=50)
    first = energy(scene)
    for _ in range(10):
        scene.step(300)
        assert not escaped(scene, bodies, 1000, 500)
        assert not overlapping(scene, bodies)
    assert energy(scene) == approx(first, rel=1e-6)
    assert sum(scene.collision(e).count for e in bodies) > 5000


def test_the_same_scene_gives_the_same_state():
    def play():
        scene = hv.Scene(gravity=(0, 0.2))
        pen(scene, 180, 180)
        scatter(scene, Random(3), 5, 4, 5, spin=0.05, restitution=0.8)
        scene.step(60)
        return list(scene.query(hv.Gob, hv.Physics))

    first = play()
    assert first == play()
    assert all(math.isfinite(gob.x) for _, gob, _ in first)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_jam_of_inelastic_bodies_stays_solid(seed):
    """These run out of rounds, so waiting and lumping are at work."""
    scene = hv.Scene()
    pen(scene, 132, 132)
    bodies = scatter(scene, Random(seed), 4, 4, 12, pitch=33, restitution=0)
    for _ in range(15):
        scene.step()
        assert not escaped(scene, bodies, 132, 132)
        assert not overlapping(scene, bodies)


@settings(max_examples=40)
@given(seeds)
def test_concave_bodies_spawned_on_each_other_come_apart(seed):
    random, scene = Random(seed), hv.Scene()
    bodies = [spawn_rock(scene, random, random.uniform(0, 9), 0) for _ in range(2)]
    scene.step(5)
    assert not overlapping(scene, bodies)
    assert energy(scene) == 0


def test_a_heap_comes_to_rest():
    scene = hv.Scene(gravity=(0, 0.5))
    pen(scene, 108, 108)
    bodies = scatter(scene, Random(2), 3, 3, 0, restitution=0.2)
    scene.step(150)
    before = [scene.rect(body) for body in bodies]
    scene.step(5)
    assert [scene.rect(body) for body in bodies] == [approx(rect, abs=1e-3) for rect in before]
    assert energy(scene) == approx(0, abs=1e-6)
