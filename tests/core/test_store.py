"""The store needs no more of esper than its public calls."""

import esper
import pytest

import ecs_hyperview as hv
from ecs_hyperview.core import store


class Base: ...


class Derived(Base): ...


@pytest.fixture(params=["with shortcuts", "without"])
def world(request, monkeypatch):
    if request.param == "without":
        monkeypatch.setattr(store, "_globals", {})
    with hv.World() as world:
        yield world


def test_restored_ids_are_espers_own(world):
    seen = []
    for _ in range(20):
        world.spawn("old")
    world.replace_entities({3: ["three"], 7: ["seven"]}, 11)
    world.add_system(lambda _: seen.extend(sorted(esper.get_component(str))))
    assert world.spawn("next") == 11
    world.step()
    assert seen == list(world.query(str)) == [(3, "three"), (7, "seven"), (11, "next")]


def test_raw_calls_with_an_alias_and_a_bad_delete_are_followed(world):
    kept, doomed, part = world.spawn(), world.spawn(), Derived()

    @world.add_system
    def raw(_):
        esper.add_component(kept, part, Base)
        assert world.get(kept, Base) is part
        esper.delete_entity(doomed)
        esper.delete_entity(99)

    world.step()
    assert list(world.query()) == [(kept,)]
    assert world.spawn() > doomed
