import gc
import threading
import weakref
from dataclasses import dataclass

import esper
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecs_hyperview as hv


@dataclass
class A:
    value: float = 0


@dataclass
class B:
    value: float = 0


@pytest.fixture
def world():
    with hv.World() as world:
        yield world


def test_spawn_get_add_remove(world):
    entity = world.spawn(A(1), "any object")
    assert (world.get(entity, A), world.get(entity, str)) == (A(1), "any object")
    world.add(entity, A(2), B(3))
    assert world.has(entity, A, B)
    assert world.remove(entity, A) == A(2)
    assert world.remove(entity, A) is world.find(entity, A) is None
    with pytest.raises(KeyError, match=f"entity {entity} has no A"):
        world.get(entity, A)


def test_a_despawn_holds_at_once_and_ids_are_not_reused(world):
    entity = world.spawn(A())
    world.despawn(entity)
    world.despawn(entity)
    assert (world.alive(entity), len(world), world.has(entity, A)) == (False, 0, False)
    assert world.spawn() > entity
    with pytest.raises(KeyError, match=f"entity {entity} .* A"):
        world.get(entity, A)
    with pytest.raises(KeyError, match="not alive"):
        world.add(entity, A())


@given(st.lists(st.tuples(st.sampled_from("sdar"), st.integers(1, 6), st.sampled_from([A, B]))))
def test_queries_agree_with_a_dictionary_and_with_esper(moves):
    world, model = hv.World(), {}
    world.add_system(lambda _: seen.extend(sorted(esper.get_component(A))))
    for move, entity, kind in moves:
        part = kind(len(moves) + entity)
        if move == "s":
            model[world.spawn(part)] = {kind: part}
        elif move == "d":
            world.despawn(entity)
            model.pop(entity, None)
        elif move == "a" and entity in model:
            world.add(entity, part)
            model[entity][kind] = part
        elif move == "r":
            assert world.remove(entity, kind) is model.get(entity, {}).pop(kind, None)
        rows = sorted(model.items())
        both = [(e, has[B], has[A]) for e, has in rows if len(has) == 2]
        assert list(world.query(B, A)) == both
        assert list(world.query(A, without=(B,))) == [(e, h[A]) for e, h in rows if set(h) == {A}]
    seen = []
    world.step()
    assert seen == list(world.query(A))


def test_a_loop_may_spawn_and_despawn(world):
    first, second, third = (world.spawn(A(n)) for n in range(3))
    visited = []
    for entity, _ in world.query(A):
        visited.append(entity)
        world.despawn(second)
        world.spawn(A())
    assert visited == [first, third]


def test_a_query_has_a_length_and_a_next(world):
    assert not world.query(A)
    entity = world.spawn(A(5))
    assert (len(world.query(A)), next(world.query(A))) == (1, (entity, A(5)))


def test_fields_are_read_and_written_as_arrays(world):
    entities = [world.spawn(A(n), B()) for n in range(3)]
    rows = world.query(A, B)
    [values] = rows.read(A, "value")
    rows.write(B, value=values * 2)
    rows.write(A, value=7)
    assert rows.entities.tolist() == entities
    assert [(a.value, b.value) for _, a, b in rows] == [(7, 0), (7, 2), (7, 4)]
    assert type(world.get(entities[0], B).value) is float
    with pytest.raises(ValueError, match="3 rows"):
        rows.write(A, value=np.zeros(2))
    with pytest.raises(AttributeError, match="valeu"):
        rows.write(A, value=0, valeu=0)
    assert world.get(entities[0], A).value == 7


def test_hooks_see_adds_replacements_and_despawns(world):
    calls = []
    world.on_add(A, lambda entity, part: calls.append(("add", part.value)))
    world.on_remove(A)(lambda entity, part: calls.append(("remove", part.value)))
    entity = world.spawn(A(1))
    world.add(entity, A(2))
    world.despawn(entity)
    assert calls == [("add", 1), ("remove", 1), ("add", 2), ("remove", 2)]


def test_an_add_hook_that_raises_cancels_everything(world):
    table = {}
    world.on_add(A, table.__setitem__)
    world.on_remove(A, lambda entity, _: table.pop(entity))

    @world.on_add(B)
    def refuse(entity, _):
        if gob := world.find(entity, hv.Gob):
            gob.x = 99
        raise OSError

    with pytest.raises(OSError):  # noqa: PT011
        world.spawn(A(), B())
    assert (len(world), table) == (0, {})
    entity = world.spawn(A(1), hv.Gob(x=1))
    with pytest.raises(OSError):  # noqa: PT011
        world.add(entity, A(2), B())
    assert world.components(entity) == {A: A(1), hv.Gob: hv.Gob(x=1)}
    assert table == {entity: A(1)}


def test_a_built_in_component_has_one_owner(world):
    gob, tag = hv.Gob(), A()
    first = world.spawn(gob, tag)
    with pytest.raises(ValueError, match=f"Gob already belongs to entity {first}"):
        world.spawn(gob)
    world.spawn(tag)
    world.despawn(first)
    assert world.get(world.spawn(gob), hv.Gob) is gob


def test_a_subclass_or_the_class_itself_is_refused_with_advice(world):
    class Ship(hv.Gob):
        pass

    with pytest.raises(TypeError, match="tag component"):
        world.spawn(Ship())
    with pytest.raises(TypeError, match=r"write Outline\("):
        world.spawn(hv.Outline)


def test_raw_esper_calls_work_inside_a_system(world):
    doomed, deferred, removed = world.spawn(A()), world.spawn(A()), []
    world.on_remove(A, lambda entity, _: removed.append(entity))

    @world.add_system
    def raw(world):
        made = esper.create_entity(A(9))
        assert world.get(made, A) == A(9)
        esper.delete_entity(doomed, immediate=True)
        esper.delete_entity(deferred)
        esper.delete_entity(12345)

    world.step()
    assert [part for _, part in world.query(A)] == [A(9)]
    assert removed == [doomed, deferred]


def test_worlds_do_not_mix_even_in_threads():
    outside = esper.current_world

    def count(world):
        world.spawn(A(world.steps))
        assert len(esper.get_component(A)) == world.steps + 1

    worlds = [hv.World(), hv.World()]
    for world in worlds:
        world.add_system(count)
    threads = [threading.Thread(target=world.step, args=(500,)) for world in worlds]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [len(world) for world in worlds] == [500, 500]
    assert esper.current_world == outside


def test_a_system_may_use_another_world(world):
    other = hv.World()
    other.add_system(lambda _: world.spawn(B()))
    world.add_system(lambda _: (esper.create_entity(A()), other.step(), esper.create_entity(A())))
    world.step()
    assert (len(world.query(A)), len(world.query(B)), len(other)) == (2, 1, 0)


def test_a_dropped_world_is_freed_even_if_a_component_holds_it():
    contexts = esper.list_worlds()
    world = hv.Scene()
    world.spawn([world])
    world.step()
    reference = weakref.ref(world)
    del world
    gc.collect()
    assert reference() is None
    assert esper.list_worlds() == contexts


def test_a_closed_world_says_so(world):
    world.spawn(A())
    world.close()
    assert len(world) == 0
    with pytest.raises(RuntimeError, match="closed"):
        world.step()


@pytest.mark.parametrize("others", [0, 254, 255, 600])
def test_a_loop_follows_changes_however_many_come_at_once(others):
    world, seen = hv.World(), []
    first, gone, replaced, _ = (world.spawn(name) for name in "abcd")
    for entity, name in world.query(str):
        seen.append(name)
        if entity == first:
            world.despawn(gone)
            world.add(replaced, "C")
            for _ in range(others):
                world.spawn("new")
    assert seen == ["a", "C", "d"]
