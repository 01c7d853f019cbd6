"""A Scene loads its features on first use, and a game cannot tell when that was."""

import subprocess
import sys

import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import DECLARATIONS
from ecs_hyperview.features import PLUGINS
from ecs_hyperview.systems.tiles import LevelWalls


def gob(x=100, y=100):
    return hv.Gob(hv.box(20, 20, "red"), x, y)


USES = {
    "nothing": lambda s: None,
    "animation": lambda s: s.spawn(gob(), hv.Animation([hv.disc(4), hv.disc(9)])),
    "boundary": lambda s: s.spawn(gob(780), hv.Physics(vx=9), hv.Boundary(hv.Edge.BOUNCE)),
    "canvas": lambda s: s.add_system(lambda w: w.resource(hv.Canvas).line((0, 0), (99, 99), "red")),
    "character": lambda s: s.spawn(gob(), hv.Character()),
    "damage": lambda s: s.damage(s.spawn(gob(), hv.HitPoints(1)), 2),
    "effects": lambda s: s.camera.effects.append(hv.Vignette()),
    "hierarchy": lambda s: s.spawn(gob(), hv.Parent(s.spawn(gob(), hv.Physics(vx=1)))),
    "hit stop": lambda s: s.hit_stop(0.05),
    "label": lambda s: s.label("Score", 90, 90),
    "light": lambda s: s.add_resource(hv.Lighting()),
    "menu": lambda s: s.add_button("Play", 100, 100),
    "particles": lambda s: s.spawn(gob(), hv.Emitter()),
    "burst": lambda s: s.burst(100, 100, 20),
    "rigid": lambda s: s.spawn(gob(), hv.RigidBody()),
    "sequence": lambda s: s.sequence(hv.Wait(1)),
    "spline": lambda s: s.spawn(gob(), hv.Spline([(0, 0), (300, 200)])),
    "timer": lambda s: s.after(0.05, s.explosion, 90, 90),
    "trail": lambda s: s.spawn(gob(), hv.Physics(vx=9), hv.Trail()),
    "tween": lambda s: s.tween(s.spawn(gob()), 1, x=300),
    "walker": lambda s: s.spawn(gob(), hv.Walker(move=(1, 0))),
}


def play(use, phase, early):
    with hv.Scene((800, 200), gravity=(0, 0.1)) as scene:
        if early:
            assert scene.systems
        scene.spawn(gob(110), hv.Physics(vx=-1))
        scene.add_system(use, phase=phase, when=lambda world: world.steps == 3)
        scene.step(12)
        picture = np.asarray(scene.screenshot(), int)
        order = [getattr(it, "__name__", type(it)) for it in (*scene.systems, *scene.resources)]
        return picture, scene.state_hash(), order


@pytest.mark.parametrize("phase", [hv.Phase.UPDATE, hv.Phase.PHYSICS])
@pytest.mark.parametrize("name", USES)
def test_a_first_use_in_mid_step_plays_as_if_all_was_there(name, phase):
    late, early = (play(USES[name], phase, early) for early in (False, True))
    assert late[1:] == early[1:]
    # Where a picture lies in the shared atlas can change a smoothed texel by one level.
    assert np.abs(late[0] - early[0]).max() <= 1


@pytest.mark.parametrize("name", PLUGINS)
def test_a_save_does_not_show_which_plugin_came_first(name):
    late, early = hv.Scene(), hv.Scene()
    assert early.systems
    late.step(2)
    late.use(getattr(hv.plugins, name))
    late.step(2)
    early.step(4)
    assert late.snapshot() == early.snapshot()


def modules_after(program, *arguments):
    program = f"import sys, ecs_hyperview as hv\n{program}\nprint(*sys.modules)"
    command = [sys.executable, "-c", program, *map(str, arguments)]
    return set(subprocess.check_output(command, text=True).split())


def test_importing_loads_no_library():
    assert modules_after("").isdisjoint({"numpy", "PIL", "shapely", "esper"})


def test_a_plain_game_loads_no_other_feature():
    loaded = modules_after(
        "scene = hv.Scene(); scene.spawn(hv.Gob(hv.disc(5)), hv.Physics()); scene.run(steps=2)"
    )
    unused = ("ui", "levels", "rigid", "terrain", "lighting", "particles", "tweens", "character")
    assert loaded.isdisjoint(f"ecs_hyperview.systems.{name}" for name in unused)
    assert loaded.isdisjoint({"shapely", "msgspec", "PIL.ImageFont", "soundfile", "pyglet"})


def test_a_fresh_process_loads_a_save_of_features_that_it_has_not_used(tmp_path):
    scene = hv.Scene()
    scene.spawn(gob(), hv.Trail(), hv.Spline([(0, 0), (300, 200)]))
    scene.step(2)
    scene.save(tmp_path / "save.json")
    scene.step(2)
    program = "s = hv.Scene(); s.load(sys.argv[1]); s.step(2); print(s.state_hash())"
    assert scene.state_hash() in modules_after(program, tmp_path / "save.json")


def test_each_resource_and_component_brings_its_plugin():
    for kind in map(type, hv.Scene().resources):
        # Walls are a second plugin of the tiles, which the features that need them install.
        assert kind is LevelWalls or hv.Scene().find_resource(kind) is not None, kind
    for declaration, *_ in DECLARATIONS.values():
        for kind in filter(CHECKED.__contains__, declaration.values.values()):
            scene = hv.Scene()
            scene.prepare_for(kind)
            if declaration.plugin and declaration.prefix == "hv.":
                installed = scene._plugins  # noqa: SLF001 - `uses` counts those to come
                assert declaration.plugin in installed, f"list the module of {kind} in features.py"
