from dataclasses import dataclass

import pytest

import ecs_hyperview as hv

pytestmark = pytest.mark.filterwarnings("error")


@dataclass
class Door: ...


def script(world):
    yield


async def task(world): ...


class Steps(hv.System):
    def process(self):
        yield


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda scene: scene.spawn(hv.Gob(), Door), r"the class Door.*write Door\("),
        (lambda scene: scene.add(scene.spawn(), Door), "the class Door"),
        (lambda scene: scene.spawn((hv.Gob(), Door())), r"a tuple of components.*put \*"),
        (lambda scene: scene.spawn([Door()]), "a list of components"),
        (lambda scene: scene.add_system(script), "script is a generator function"),
        (lambda scene: scene.add_system(task), "task is a generator function"),
        (lambda scene: scene.after(1, script), "script is a generator function"),
        (lambda scene: scene.add_system(Steps), "Steps is a generator function"),
    ],
)
def test_a_slip_is_refused_by_name(scene, slip, message):
    with pytest.raises(TypeError, match=message):
        slip(scene)


def test_plain_data_is_a_component_like_any_other(scene):
    assert scene.get(scene.spawn((1, 2), ["a"], "name"), tuple) == (1, 2)


def test_a_gob_in_two_scenes_is_refused_only_while_the_first_has_it(scene):
    gobs, first = [hv.Gob() for _ in range(3)], hv.Scene()
    entities = [first.spawn(gob) for gob in gobs]
    with pytest.raises(ValueError, match=f"entity {entities[0]} of another scene"):
        scene.spawn(gobs[0])
    first.despawn(entities[1])
    scene.spawn(gobs[1])
    first.close()
    scene.spawn(gobs[2])


def test_a_gob_of_a_dropped_scene_may_be_used_again(scene):
    hv.Scene().spawn(gob := hv.Gob())
    assert scene.spawn(gob) == scene.owner_of(gob)


def test_a_save_refuses_a_resource_unless_it_is_meant_to_be_left_out(scene):
    class Score: ...

    class Cache:
        __transient__ = True

    class Level: ...

    scene.add_resource(Score()), scene.add_resource(Cache())
    scene.register(level=scene.add_resource(Level()))
    scene.state_hash()
    with pytest.raises(hv.UnsaveableError, match=r"register\(Score\), or give its class __trans"):
        bytes(scene.snapshot())
    scene.register(Score)
    assert b'"Score"' in scene.snapshot()
