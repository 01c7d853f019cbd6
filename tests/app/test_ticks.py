"""The loop, ticked from outside, and a backend that is not ours."""

import contextvars
import subprocess
import sys
from dataclasses import replace
from unittest.mock import Mock

import pytest

from ecs_hyperview.app.launch import Launch, current_launch, launched
from ecs_hyperview.app.loop import playing
from ecs_hyperview.backends import backend, use_backend


@pytest.fixture
def window(monkeypatch):
    monkeypatch.delenv("HYPERVIEW_HEADLESS", raising=False)
    window = Mock(gamepads=None)
    use_backend(replace(backend(), open_window=lambda size, title: window))
    with launched(Launch(commanded=False)):
        yield window
    use_backend(None)


def test_a_tick_is_one_step_or_the_steps_of_its_seconds(scene):
    with playing(scene, steps=5) as loop:
        seen = [(loop.tick(seconds), scene.steps) for seconds in (None, 1 / 120, 1 / 40, 0.1)]
    assert seen == [(True, 1), (True, 1), (True, 3), (False, 5)]


@pytest.mark.parametrize("tools", [False, True])
def test_a_window_of_another_backend_is_ticked_alike(scene, window, tools):
    with playing(scene, tools=tools) as loop:
        loop.frontend.control("a", 1)
        assert loop.tick(1 / 30)
        assert (scene.steps, scene.input.held("a"), window.show.call_count) == (2, True, 1)
        loop.frontend.closed()
        assert not loop.tick(1 / 30)
    assert (scene.steps, window.close.call_count) == (2, 1)


def test_a_tick_from_another_context_belongs_to_its_run(scene):
    seen = []
    scene.after(0, lambda: seen.append(current_launch()))
    with playing(scene, steps=1) as loop:
        contextvars.Context().run(loop.tick)
    assert [launch is loop.session.launch for launch in seen] == [True]


def test_a_game_without_a_window_loads_no_tool_and_no_desktop():
    program = "import sys, ecs_hyperview as hv; hv.Scene().run(steps=2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "ecs_hyperview.app.loop" in loaded
    assert "ecs_hyperview.tools" not in loaded
    assert "ecs_hyperview.backends.desktop" not in loaded
