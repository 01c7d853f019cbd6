"""These spin on the real clock, and assert only what no slow machine can make untrue."""

import time

import ecs_hyperview as hv
from ecs_hyperview.kernel.fields.dispatch import STOPWATCH
from ecs_hyperview.tools.cli.main import main
from ecs_hyperview.tools.profiler.profile import Profile, Row


def spin(seconds):
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        pass


def test_every_step_of_a_frame_counts_and_a_rare_system_shows_its_worst(scene):
    @scene.add_system(every=5)
    def rare(world):
        spin(0.002)

    profile = Profile()
    for _ in range(2):
        with profile.frame():
            scene.step(12)
    row = profile.rows["rare"]
    assert row.calls == 5  # Steps 0, 5 and 10, and then 15 and 20.
    assert row.seconds >= 0.010
    assert 0.006 <= row.worst_seconds <= row.seconds - 0.004


def test_a_callback_is_charged_and_not_the_system_that_calls_it(scene):
    calls = []

    def slow(*_):
        calls.append(time.perf_counter())
        spin(0.002)
        calls[-1] = time.perf_counter() - calls[-1]

    def on_touch(event):
        slow()

    def on_timer(*_):
        slow()

    def on_key():
        slow()

    for x in (100, 105):
        scene.spawn(hv.Gob(hv.box(20, 20), x, 100), hv.Outline(), hv.Lifetime(9))
    scene.on_collision(hv.Outline, hv.Lifetime, on_touch)
    scene.after(0.01, on_timer, 1)
    scene.on_press("a", on_key)
    scene.input.press("a")
    profile = Profile()
    with profile.frame():
        scene.step(3)
    own = [profile.rows.pop(name) for name in ("on_touch", "on_timer", "on_key")]
    assert all(row.seconds >= 0.002 for row in own)
    assert all(row.seconds >= 0 for row in profile.rows.values())
    assert sum(row.seconds for row in profile.rows.values()) <= profile.frames[0] - sum(calls)


def test_the_table_is_sorted_by_mean_and_keeps_a_spike():
    profile = Profile()
    profile.frames += [0.01] * 100
    profile.rows = {f"s{n}": Row(f"s{n}", n / 10, n / 1000, 100) for n in range(1, 9)}
    profile.rows["spike"] = Row("spike", 0.05, 0.05, 1)
    _, frame, *rows = profile.table(4)
    assert frame == ("(whole frame)", "10.00", "10.00", "1.00")
    assert [row[0] for row in rows] == ["s8", "s7", "s6", "spike"]
    assert rows[-1] == ("spike", "0.50", "50.00", "0.01")


def test_nothing_is_timed_outside_a_frame(scene):
    scene.add_system(lambda world: None)
    with Profile().frame():
        scene.step()
    scene.step()
    assert (STOPWATCH.running, STOPWATCH.costs) == (False, {})


def test_the_flag_prints_the_table_and_the_graph(tmp_path, capsys):
    game = tmp_path / "game.py"
    game.write_text(
        "import ecs_hyperview as hv\n"
        "scene = hv.Scene()\n"
        "scene.add_system(lambda world: None, every=2)\n"
        "scene.run()\n"
    )
    assert main(["run", str(game), "--profile"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].split() == ["mean", "ms", "worst", "ms", "calls"]
    assert next(it for it in lines if it.startswith("lambda at game.py:3")).endswith("0.50")
    assert lines[-1].strip() == "steps 1 to 600"
