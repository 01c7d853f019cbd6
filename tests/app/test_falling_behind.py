"""A game whose steps take longer than the time that they stand for."""

import time

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.loop import playing


def steps_of_frames(monkeypatch, speed, step_seconds, draw_seconds):
    now, scene, counts = [0.0], hv.Scene(time_scale=speed), []
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    scene.add_system(lambda _: now.append(now.pop() + step_seconds))
    with playing(scene, steps=10**6, clock=time.perf_counter) as loop:
        for _ in range(12):
            now[0] += draw_seconds
            before = scene.steps
            loop.tick()
            counts.append(scene.steps - before)
    return counts[-4:]


@pytest.mark.parametrize(("step_seconds", "steps"), [(0.01, 4), (0.2, 1)])
def test_a_frame_ends_with_the_step_that_passes_a_thirtieth_of_a_second(
    monkeypatch, step_seconds, steps
):
    assert steps_of_frames(monkeypatch, 4, step_seconds, 0.005) == [steps] * 4


def test_a_game_that_is_slow_to_draw_keeps_its_pace(monkeypatch):
    # Five steps of 1/120 s and a drawing of 5/120 s take the 1/12 s that five steps stand for.
    assert sum(steps_of_frames(monkeypatch, 1, 1 / 120, 5 / 120)) in (19, 20, 21)
