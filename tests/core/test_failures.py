import traceback
from dataclasses import dataclass

import pytest

import ecs_hyperview as hv


@dataclass
class Rang:
    number: int


@dataclass
class Echoed: ...


class Ringer(hv.System):
    defers_errors = while_paused = True

    def process(self):
        for number in (1, 2):
            self.world.emit(Rang(number))


def fail(event):
    raise KeyError(getattr(event, "number", 0))


@pytest.fixture
def world():
    with hv.World() as world:
        yield world


def test_emit_calls_every_handler_and_then_raises_the_first(world):
    heard = []
    for handler in (fail, heard.append, lambda _: 1 / 0):
        world.on(Rang, handler)
    with pytest.raises(KeyError) as caught:
        world.emit(Rang(1))
    assert heard == [Rang(1)]
    assert "ZeroDivisionError" in caught.value.__notes__[0]
    world.step()


@pytest.mark.parametrize("paused", [False, True])
def test_a_deferring_system_delivers_all_and_the_step_raises_at_its_end(world, paused):
    heard = []
    world.on(Rang, fail)
    world.on(Rang, heard.append)
    world.add_system(Ringer())
    world.add_system(lambda _: world.between_steps(lambda: heard.append("between")))
    with pytest.raises(KeyError, match="1") as caught:
        world.step_paused() if paused else world.step(5)
    assert heard == [Rang(1), Rang(2)] + ["between"] * (not paused)
    assert world.steps == (not paused)
    assert caught.value.__notes__ == ["Another callback also raised KeyError(2)"]
    assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "fail"
    world.off(Rang, fail)
    world.step()


def test_a_handlers_own_emit_raises_to_it(world):
    caught = []

    @world.on(Rang)
    def echo(event):
        try:
            world.emit(Echoed())
        except KeyError:
            caught.append(event.number)

    world.on(Echoed, fail)
    world.add_system(Ringer())
    world.step()
    assert caught == [1, 2]


def test_a_callbacks_error_ends_an_ordinary_system_but_not_the_step(world):
    ran = []
    world.add_system(lambda _: (world.call(fail, Rang(7)), ran.append("rest")))
    world.add_system(lambda _: ran.append("later"))
    with pytest.raises(KeyError, match="7"):
        world.step()
    assert (ran, world.steps) == (["later"], 1)


def test_a_systems_own_error_ends_the_step_and_names_those_kept(world):
    ran = []
    world.on(Rang, fail)
    for system in (Ringer(), lambda _: 1 / 0, ran.append):
        world.add_system(system)
    with pytest.raises(ZeroDivisionError) as caught:
        world.step()
    assert (ran, world.steps, len(caught.value.__notes__)) == ([], 0, 2)


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit, RecursionError])
def test_some_errors_go_straight_out(world, kind):
    def stop(_):
        raise kind

    heard = []
    world.on(Rang, stop)
    world.on(Rang, heard.append)
    world.add_system(Ringer())
    with pytest.raises(kind):
        world.step()
    assert (heard, world.steps) == ([], 0)
