"""The example package, really installed, and found through its entry point."""

import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ecs_hyperview as hv

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "flocking"


@pytest.fixture
def installed(tmp_path, monkeypatch):
    source = shutil.copytree(EXAMPLE, tmp_path / "source")
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index"]
    install += ["--no-build-isolation", "--target", tmp_path / "site", source]
    result = subprocess.run(install, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield
    sys.modules.pop("hyperview_flocking", None)


def test_it_loads_by_name_and_the_flock_lines_up(installed, scene):
    systems = len(scene.systems)
    scene.use("flocking")
    scene.use("flocking")
    assert len(scene.systems) == systems + 1
    scene.step()

    boid = importlib.import_module("hyperview_flocking").Boid
    scene.bounds = (0, 0, 200, 200)
    for _ in range(40):
        x, y, vx, vy = (scene.random.uniform(0, 200) for _ in range(4))
        body = hv.Physics(mass=0, vx=vx - 100, vy=vy - 100)
        scene.spawn(hv.Gob(None, x, y), body, hv.Boundary(hv.Edge.WRAP), boid(speed=2))

    def agreement():
        vx, vy = scene.query(hv.Physics).read(hv.Physics, "vx", "vy")
        return abs((vx + 1j * vy).mean()) / 2

    scene.step()
    assert agreement() < 0.4
    scene.step(400)
    assert agreement() > 0.9
