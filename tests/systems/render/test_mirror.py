import random

from pictures import BLUE, RED, shot

import ecs_hyperview as hv
from ecs_hyperview.systems.render import Mirror, frames_of, id_array, rows_among


def test_rows_and_items_stay_with_their_entities_as_others_come_and_go():
    chance, world = random.Random(1), hv.World()
    entities = [world.spawn(hv.Gob(None, number)) for number in range(300)]
    mirror = Mirror(world, world.table(hv.Gob, hv.YSort), 2, ("x",))
    mirror.items = []

    def convert(rows):
        for row in rows.tolist():
            assert (mirror.data[row, 1], mirror.items[row]) == (0, None)
            mirror.data[row, 1] = mirror.items[row] = int(mirror.entities[row])

    for _ in range(60):
        share = chance.choice([0, 0.02, 0.5, 1])
        for entity in chance.sample(entities, chance.choice([1, 20, 300])):
            if (chance.random() < share) != world.has(entity, hv.YSort):
                had = world.has(entity, hv.YSort)
                world.remove(entity, hv.YSort) if had else world.add(entity, hv.YSort())
        mirror.update(convert)
        members = [entity for entity in entities if world.has(entity, hv.YSort)]
        assert mirror.items == members
        assert mirror.data.tolist() == [[world.get(it, hv.Gob).x, it] for it in members]


def test_rows_among_finds_entities_that_are_asked_for_in_any_order():
    chance = random.Random(2)
    for size in (1, 2, 9, 200):
        known = sorted(chance.sample(range(300), size))
        asked = chance.choices(range(300), k=200) + list(range(300))
        here, there = rows_among(id_array(known), asked)
        assert there.tolist() == [at for at, entity in enumerate(asked) if entity in known]
        assert here.tolist() == [known.index(entity) for entity in asked if entity in known]


def test_a_gob_is_drawn_as_before_once_its_companion_has_gone(small):
    entity = small.spawn(hv.Gob(hv.box(10, 10), 100, 50, z=250))
    small.camera.x += 20

    def box():
        quads = frames_of(small)[0].quads
        return round(quads.origin[0, 0]), round(quads.across[0, 0])

    for companion, wanted in [
        (hv.Hud(), (95, 10)),
        (hv.Parallax(0.5), (85, 10)),
        (hv.Perspective(500), (70, 20)),
    ]:
        small.add(entity, companion)
        assert box() == wanted
        small.get(entity, hv.Gob).flip_y ^= True
        assert box() == wanted
        small.remove(entity, type(companion))
        assert box() == (75, 10)
    small.add(entity, layer := hv.Parallax(0.5), depth := hv.Perspective(500))
    assert box() == (80, 20)
    layer.x, depth.distance = 0, 375
    assert box() == (85, 30)


def test_the_pictures_that_stay_are_right_when_another_goes(small):
    first = small.spawn(hv.Gob(hv.box(10, 10, RED), 20, 50))
    small.spawn(hv.Gob(None))
    small.spawn(hv.Gob(hv.box(10, 10, BLUE), 100, 50))
    shot(small)
    small.despawn(first)
    assert tuple(shot(small)[50, 100]) == BLUE
