"""The example plugins, which use public names alone."""

import math
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from pytest import approx

import ecs_hyperview as hv

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NAMES = sorted(path.stem for path in EXAMPLES.glob("*.py"))


def example(name):
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


@pytest.fixture(params=[hv.World, hv.Scene])
def world(request):
    with request.param() as world:
        yield world


@pytest.mark.parametrize("name", NAMES)
def test_an_example_runs_on_public_names(name, monkeypatch):
    source = (EXAMPLES / f"{name}.py").read_text("utf-8")
    assert "ecs_hyperview." not in source
    assert set(re.findall(r"\bhv\.(\w+)", source)) <= set(hv.__all__)
    monkeypatch.setattr(hv.Scene, "run", lambda scene: scene.step(120))
    assert runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")["scene"].steps == 120


@pytest.mark.parametrize("start", range(0, 40, 4))
def test_a_follower_of_another_spline_system_hits_a_thin_wall(world, start):
    for plugin in (example("own_splines").hops, hv.plugins.physics, hv.plugins.collisions):
        world.use(plugin)
    wall = world.spawn(hv.Gob(hv.box(2, 2000), 300, 0), hv.Physics(math.inf))
    gob, hits = hv.Gob(hv.box(4, 4)), []
    follower = world.spawn(gob, hv.Physics(), hv.Spline([(start, 0), (900, 0)], speed=40))
    world.on(hv.Collided, hits.append)
    world.step(12)
    assert [(hit.a, hit.b, hit.point[0]) for hit in hits] == [(wall, follower, approx(299))]
    assert gob.x < 297
    assert world.get(follower, hv.Physics).vx == approx(-40)


def test_the_hits_of_another_solver_deal_damage(world):
    own = example("own_solver")
    world.use(own.marbles)
    hits = []
    world.on(hv.Collided, hits.append)
    pair = [
        world.spawn(hv.Gob(None, x, 0), hv.Physics(mass, vx=vx), own.Marble(10), hv.HitPoints(10))
        for x, mass, vx in ((0, 2, 3), (40, 1, 0))
    ]
    world.step(30)
    assert [(hit.normal, hit.speed) for hit in hits] == [((1, 0), 3)]
    assert [world.get(entity, hv.Physics).vx for entity in pair] == approx([1, 4])
    # Half the reduced mass, 2/3, times the speed squared.
    assert [world.get(entity, hv.HitPoints).points for entity in pair] == approx([7, 7])


def test_a_plugins_component_is_checked(world):
    own = example("shields")
    world.step()
    world.use(own.shields)
    with pytest.raises(ValueError, match=r"entity 1: Shield\.charge is 2; it must be .* 0 to 1"):
        world.spawn(own.Shield(charge=2))
    world.spawn(shield := own.Shield())
    world.step()
    shield.radius = -1
    with pytest.raises(ValueError, match=r"entity 1: Shield\.radius is -1"):
        world.step()


def test_a_plugins_component_is_saved_and_drawn(tmp_path, renderer):
    own, file = example("shields"), tmp_path / "save.json"
    played, fresh = hv.Scene((100, 100)), hv.Scene((100, 100))
    for scene in (played, fresh):
        scene.use(own.shields)
    played.spawn(hv.Gob(None, 50, 50), own.Shield(radius=30))
    played.step(60)
    played.save(file)
    fresh.load(file)
    assert fresh.get(1, own.Shield).charge == approx(0.5)
    picture = fresh.screenshot()
    assert [picture.getpixel(at) for at in ((50, 80), (50, 20))] == [(0, 200, 255), (0, 0, 0)]

    file.write_text(file.read_text().replace('"radius":30', '"radius":-30'))
    with pytest.raises(hv.BadFileError, match=r"entity 1: Shield\.radius is -30"):
        fresh.load(file)
