"""Threads take turns at the worlds."""

import threading
import time

import ecs_hyperview as hv


def test_one_thread_at_a_time_is_inside_a_world():
    inside, crowds = [], []

    def hook(entity, _):
        inside.append(entity)
        time.sleep(0)
        crowds.append(len(inside))
        inside.pop()

    def work():
        world = hv.World()
        world.on_add(str, hook)
        for _ in range(200):
            world.despawn(world.spawn("part"))
            time.sleep(0)

    threads = [threading.Thread(target=work, daemon=True) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(60)
    assert crowds == [1] * 800
