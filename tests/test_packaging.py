import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
AT_THE_TOP = ("components", "demos", "systems")
UNCOMPILED = {"HYPERVIEW_KERNEL": "uncompiled"}


def files_in(folder):
    found = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in found if path.suffix != ".pyc"}


@pytest.mark.slow
def test_the_wheel_holds_the_whole_tree_under_one_name(tmp_path):
    source = tmp_path / "source"
    skip = shutil.ignore_patterns("__pycache__", ".*", "*.so", "*.pyd")
    for name in ("ecs_hyperview", "buildtools", *AT_THE_TOP):
        shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=skip)
    for name in ("pyproject.toml", "setup.py", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    for name in AT_THE_TOP:
        (source / "ecs_hyperview" / name).unlink()
    wanted = {f"ecs_hyperview/{name}" for name in files_in(source / "ecs_hyperview")} | {
        f"ecs_hyperview/{top}/{name}"
        for top in (*AT_THE_TOP, "buildtools")
        for name in files_in(source / top)
    }
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
    ]
    subprocess.run(build, check=True, capture_output=True, env=os.environ | UNCOMPILED)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_importing_and_stepping_load_neither_opengl_nor_box2d():
    program = """
import sys
import ecs_hyperview as hv
scene = hv.Scene()
scene.spawn(hv.Gob(hv.disc(9)), hv.Outline(), hv.Physics(vx=1))
scene.step(3)
print([name for name in sys.modules if name.startswith(("pyglet.gl", "pyb2d3"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"[]"
