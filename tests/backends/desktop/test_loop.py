"""The frame loop, inside each of pyglet's loops for Windows and macOS."""

import functools
import itertools
import signal
import sys
from types import SimpleNamespace

import pytest
from desktops import FakeMac, FakeWindows

from ecs_hyperview.backends.desktop import context, loop

SYSTEMS = {
    "windows": FakeWindows,
    "intel mac": FakeMac,
    "apple silicon": functools.partial(FakeMac, apple_silicon=True),
}


@pytest.fixture(params=SYSTEMS)
def system(monkeypatch, request):
    return SYSTEMS[request.param](monkeypatch)


@pytest.fixture(autouse=True)
def usual_signals():
    yield
    signal.signal(signal.SIGINT, signal.default_int_handler)


def press_space(system):
    system.key(*((0x39, 0x20) if isinstance(system, FakeWindows) else (0x31, " ")), True)


def test_a_key_behind_many_other_events_arrives_by_the_next_frame(system):
    seen = []

    def frame():
        seen.append(system.log.controls[:])
        if len(seen) == 1:
            system.pad_events = 50
            for _ in range(200):
                system.move_mouse()
            press_space(system)
        return len(seen) < 2

    system.play(frame)
    assert seen == [[], ["+space"]]


def test_a_pad_that_never_falls_silent_does_not_stop_the_frames(monkeypatch):
    windows, frames = FakeWindows(monkeypatch), itertools.count(1)
    windows.pad_events = 10**9
    windows.play(lambda: next(frames) < 3)
    assert next(frames) == 4


@pytest.mark.parametrize("error", [KeyError("boom"), SystemExit(3), KeyboardInterrupt()])
@pytest.mark.parametrize("place", ["frame", "handler"])
def test_an_exception_gets_out_and_the_loop_can_run_again(system, error, place):
    frames = itertools.count()

    def fail(*_):
        raise error

    if place == "handler":
        system.log.control = fail
        press_space(system)
    with pytest.raises(type(error)) as caught:
        system.play(fail if place == "frame" else lambda: next(frames) < 50)
    assert caught.value is error
    assert next(frames) <= 1
    system.play(lambda: next(frames) < 5)
    assert next(frames) == 6


def test_an_exception_gets_out_of_a_drag_of_the_window(monkeypatch):
    windows, frames = FakeWindows(monkeypatch), itertools.count()
    windows.drag_window(ticks=9)
    with pytest.raises(ZeroDivisionError):
        windows.play(lambda: 1 / (3 - next(frames)))
    assert next(frames) == 4


@pytest.mark.parametrize(("presses", "finished"), [(1, [True]), (2, [])])
def test_ctrl_c_lets_the_frame_finish_unless_it_is_repeated(system, presses, finished):
    done = []

    def frame():
        for _ in range(presses):
            signal.raise_signal(signal.SIGINT)
        done.append(True)
        return len(done) < 5

    with pytest.raises(KeyboardInterrupt):
        system.play(frame)
    assert done == finished
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_games_own_signal_handler_stays(system):
    caught = []
    signal.signal(signal.SIGINT, lambda number, _: caught.append(number))
    system.play(lambda: signal.raise_signal(signal.SIGINT))
    assert caught == [signal.SIGINT]


def test_loading_pyglet_on_a_mac_does_not_take_ctrl_c_away(system, monkeypatch):
    monkeypatch.setattr(context, "load_gl", lambda: signal.signal(signal.SIGINT, sys.exit))
    context.load_app()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(("work", "rate"), [(0.003, 60), (1 / 59.94, 59.94), (0.05, 20)])
def test_frames_keep_the_screens_rate_with_or_without_vsync(system, monkeypatch, work, rate):
    now, starts = 0.0, []

    def sleep(seconds):
        nonlocal now
        now += seconds + 0.0007 * (seconds > 0)

    def frame():
        nonlocal now
        starts.append(now)
        now += work
        return len(starts) < 122

    monkeypatch.setattr(loop, "time", SimpleNamespace(perf_counter=lambda: now, sleep=sleep))
    system.play(frame)
    assert 120 / (starts[-1] - starts[1]) == pytest.approx(rate, rel=1e-4)
