"""esper and the world share one store, whichever of them changes it."""

import contextlib
import random

import esper
import pytest

import ecs_hyperview as hv


class Base: ...


class Derived(Base): ...


@pytest.fixture
def world():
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


@pytest.mark.parametrize("seed", range(6))
def test_raw_calls_and_our_own_agree_with_a_dictionary(world, seed):
    rng, model, hooked = random.Random(seed), {}, {}
    makers = {hv.Gob: hv.Gob, Base: Base, list: list}
    world.on_add(hv.Gob, hooked.__setitem__)
    world.on_remove(hv.Gob, lambda entity, _: hooked.pop(entity))
    held = world.table(Base).entities if seed % 2 else None

    def change():
        entity, kind = rng.choice([*model, 10**6]), rng.choice(list(makers))
        parts, raw = {k: makers[k]() for k in makers if rng.random() < 0.4}, rng.random() < 0.5
        move = rng.choice("sssdarr" if rng.random() < 0.995 else "c")
        if move == "s":
            model[(esper.create_entity if raw else world.spawn)(*parts.values())] = parts
        elif move == "d":
            esper.delete_entity(entity, immediate=True) if raw else world.despawn(entity)
            del model[entity]
        elif move == "a":
            (esper.add_component if raw else world.add)(entity, part := makers[kind]())
            model[entity][kind] = part
        elif move == "r":
            (esper.remove_component if raw else world.remove)(entity, kind)
            del model[entity][kind]
        else:
            esper.clear_database()
            model.clear()

    def having(*kinds):
        return [
            (e, *map(id, map(it.get, kinds))) for e, it in model.items() if it.keys() >= {*kinds}
        ]

    def listed(rows):
        return [(entity, *map(id, parts)) for entity, *parts in rows]

    @world.add_system
    def churn(_):
        for _ in range(rng.choice([1, 3, 90])):
            with contextlib.suppress(KeyError):
                change()
        assert sorted(listed(esper.get_component(Base))) == having(Base)
        for kinds in ((), (Base,), (list, hv.Gob)):
            assert listed(world.query(*kinds)) == having(*kinds)
        bare = [row for row in having(Base) if list not in model[row[0]]]
        assert listed(world.query(Base, without=list)) == bare
        assert sorted(listed(hooked.items())) == having(hv.Gob)
        assert all(world.owner_of(gob) == entity for entity, gob in hooked.items())
        assert held in (None, [entity for entity, _ in having(Base)])

    world.step(60)


def test_a_query_keeps_its_rows_while_the_table_moves_on(world):
    first, second = world.spawn("a"), world.spawn("b")
    rows = world.query(str)
    world.despawn(first)
    third = world.spawn("c")
    assert world.table(str).entities == [second, third]
    assert (rows.entities.tolist(), list(rows)) == ([first, second], [(second, "b")])


def test_a_system_runs_only_while_its_needs_are_met_and_once_after(world):
    runs = []

    class Needy(hv.System):
        needs = (str, bytes)

        def process(self):
            runs.append(self.world.steps)

    world.add_system(Needy)
    world.step(2)
    entity = world.spawn(b"")
    world.step(2)
    world.despawn(entity)
    world.step(3)
    assert runs == [2, 3, 4]


def test_rows_that_are_kept_stay_as_they_were(world):
    for name in "abc":
        world.spawn(name)
    assert [hash(row) for row in world.query(str)] == [hash(it) for it in enumerate("abc", 1)]
    assert list(world.query(str)) == list(enumerate("abc", 1))


def test_a_system_may_visit_a_context_of_espers_own(world):
    outside, seen = esper.current_world, []

    @world.add_system
    def visit(_):
        ours = esper.current_world
        esper.switch_world("visited")
        esper.create_entity("theirs")
        esper.switch_world(ours)
        esper.create_entity("ours")
        esper.switch_world("visited")
        seen[:] = esper.get_component(str)

    world.step(2)
    esper.delete_world("visited")
    assert sorted(seen) == [(1, "theirs"), (2, "theirs")]
    assert (list(world.query(str)), esper.current_world) == ([(1, "ours"), (2, "ours")], outside)


def test_a_contact_of_the_last_gobs_ends_after_a_load_as_it_would_have(tmp_path):
    played, loaded, ends = hv.Scene(), hv.Scene(), []
    pair = [played.spawn(hv.Gob(hv.box(9, 9), x, 50), hv.Outline()) for x in (50, 52)]
    played.step()
    for entity in pair:
        played.despawn(entity)
    played.save(tmp_path / "game.save")
    loaded.load(tmp_path / "game.save")
    for scene in (played, loaded):
        scene.on(hv.Separated, ends.append)
        scene.step(3)
    assert ends == [hv.Separated(*pair)] * 2
