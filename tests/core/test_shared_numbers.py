"""Lists that copy the same numbers share what they read, and each still gets the latest."""

from random import Random

import numpy as np

import ecs_hyperview as hv


def test_each_list_scans_the_present_numbers_whoever_wrote_and_scanned_before():
    world, random, names = hv.World(), Random(1), ("x", "y")
    lists = [world.changes(hv.Gob, "z", numbers=names) for _ in range(3)]
    everyone = np.arange(300, dtype=np.int64)
    columns = [[np.zeros(300), np.zeros(300)] for _ in lists]
    world.spawn(hv.Gob())
    for _ in range(1500):
        rows, which, act = list(world.query(hv.Gob)), random.randrange(3), random.random()
        entity, gob = random.choice(rows)
        if act < 0.1 and world.next_entity < 300:
            world.spawn(hv.Gob(x=random.random(), y=random.random()))
        elif act < 0.13 and len(rows) > 1:
            world.despawn(entity)
        elif act < 0.6:
            setattr(gob, random.choice(names), random.random())
        else:
            lists[which].scan(everyone, columns[which])
            x, y = columns[which]
            assert [(x[e], y[e]) for e, _ in rows] == [(it.x, it.y) for _, it in rows]
            if act > 0.9:
                x[entity] = random.random()
                lists[which].write([gob], [x[entity:], y[entity:]])
