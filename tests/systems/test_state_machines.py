import pytest

import ecs_hyperview as hv

TIMEOUTS = {"idle": (0.5, "walk"), "walk": (0.25, "idle"), "hurt": (0.1, "idle")}


def watch(scene):
    seen = []
    scene.on(hv.StateEntered, lambda e: seen.append((scene.steps + 1, e.previous, e.state)))
    return seen


def test_states_time_out_and_a_write_interrupts(scene):
    seen = watch(scene)
    scene.spawn(machine := hv.StateMachine("idle", timeouts=TIMEOUTS))
    scene.step(50)
    machine.state = "hurt"
    scene.step(10)
    assert seen == [
        (1, None, "idle"),
        (30, "idle", "walk"),
        (45, "walk", "idle"),
        (51, "idle", "hurt"),
        (56, "hurt", "idle"),
    ]
    assert machine.seconds == pytest.approx(4 / 60)


def test_it_goes_on_from_a_save(scene):
    scene.spawn(hv.StateMachine("idle", timeouts=TIMEOUTS))
    scene.step(20)
    fresh = hv.Scene()
    seen = watch(fresh)
    fresh.restore(scene.snapshot())
    fresh.step(15)
    assert seen == [(30, "idle", "walk")]


def test_a_bad_table_is_named(scene):
    with pytest.raises(ValueError, match=r"StateMachine\.timeouts"):
        scene.spawn(hv.StateMachine("idle", timeouts={"idle": ("walk", 1)}))


@pytest.mark.parametrize(("first", "second"), [(0.11, 0.14), (0.245, 0.005)])
def test_a_cycle_of_timeouts_keeps_time(scene, first, second):
    seen = watch(scene)
    scene.spawn(hv.StateMachine("a", timeouts={"a": (first, "b"), "b": (second, "a")}))
    scene.step(150)
    assert [step for step, before, _ in seen if before == "b"] == list(range(15, 151, 15))
