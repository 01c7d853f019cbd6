"""What the command writes and refuses, and where its wheels come from."""

import hashlib
import json
import shutil
import zipfile

import pytest
from browser import opened, served

from ecs_hyperview.errors import HyperViewError
from ecs_hyperview.tools.cli.main import main

SHADER = "in vec2 uv;\nout vec4 color;\nvoid main() {{\n    color = vec4(uv, 0, 1) * {};\n}}\n"


@pytest.fixture
def export(wheel_folder, tmp_path, capsys):
    def run(script, **files):
        for name, text in {"game.py": script, **files}.items():
            (tmp_path / name).write_text(text)
        flags = ["--out", str(tmp_path / "site"), "--wheels", str(wheel_folder)]
        return main(["export", "web", str(tmp_path), *flags]), "".join(capsys.readouterr())

    return run


def test_a_second_export_replaces_the_first_and_the_zip_is_the_folder(export, tmp_path):
    export("print('one')")
    status, said = export("print('two', 'a.glsl')", **{"a.glsl": SHADER.format("0.5"), "b": "b"})
    assert status == 0
    assert "a.glsl\n" in said
    assert "b: nothing in the game names it" in said
    files = {path.name: path.read_bytes() for path in (tmp_path / "site").iterdir()}
    assert sum(name.startswith("game-") for name in files) == 1
    with zipfile.ZipFile(tmp_path / "site.zip") as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("x = 'a.glsl'", "shader 'a.glsl' is not good GLSL ES 3.00, line 4"),
        ("import ecs_hyperview as hv\nhv.RigidBody()", "RigidBody needs a WebAssembly wheel"),
        ("import miniaudio", "miniaudio==1"),
    ],
)
def test_what_cannot_run_is_refused_by_name(export, tmp_path, script, reason):
    status, said = export(script, **{"a.glsl": SHADER.format("2")})
    assert (status, (tmp_path / "site").exists()) == (2, False)
    assert reason in said


@pytest.mark.parametrize("name", ["site/notes.txt", "site.zip"])
def test_nothing_but_an_export_is_written_over(export, tmp_path, name):
    (file := tmp_path / name).parent.mkdir(exist_ok=True)
    file.write_text("mine")
    assert (export("pass")[0], file.read_text()) == (2, "mine")


def test_the_framework_s_own_shaders_are_good_glsl_es(wheel_folder):
    from ecs_hyperview.graphics.styles import ShaderSource
    from ecs_hyperview.systems.screen_effects import glsl
    from ecs_hyperview.tools.export.web.refusals import shader_problem

    shaders = [it for it in vars(glsl).values() if isinstance(it, ShaderSource)]
    assert {shader_problem(it.name, it.text) for it in shaders} == {None}


def test_a_pure_python_library_and_a_rewritten_file_work_in_the_page(export, tmp_path, browser):
    script = """
import iniconfig
from pathlib import Path
count = iniconfig.IniConfig("count.ini")["runs"]["count"]
Path("count.ini").write_text(f"[runs]\\ncount = {int(count) + 1}")
print("run", count)
"""
    assert export(script, **{"count.ini": "[runs]\ncount = 1"})[0] == 0
    with opened(browser, tmp_path / "site") as tab:
        assert tab.wait_for("run") == "run 1"
        tab.page.wait_for_timeout(1000)
        tab.page.reload()
        assert tab.wait_for("run") == "run 2"


def test_the_distribution_is_fetched_from_a_mirror_and_checked(wheel_folder, tmp_path, monkeypatch):
    """The mirror has our own build of shapely, so the list of hashes is made to match."""
    from packaging.requirements import Requirement

    from ecs_hyperview.tools.export.web import toolchain, wheels

    lock = json.loads((toolchain.pyodide() / "pyodide-lock.json").read_bytes())
    entry = lock["packages"]["shapely"]
    shutil.copy(ours := wheel_folder / entry["file_name"], tmp_path)
    monkeypatch.setattr(wheels, "pyodide", lambda: tmp_path)
    monkeypatch.setenv("HYPERVIEW_WEB_CACHE", str(tmp_path / "cache"))
    with served(tmp_path) as url:
        monkeypatch.setenv("HYPERVIEW_PYODIDE_MIRROR", url)
        (tmp_path / "pyodide-lock.json").write_text(json.dumps(lock))
        with pytest.raises(HyperViewError, match=f"should have {entry['sha256']}"):
            wheels.find(Requirement("shapely==2.1.2"), None)
        assert not list((tmp_path / "cache").rglob("*.whl"))
        entry["sha256"] = hashlib.sha256(ours.read_bytes()).hexdigest()
        (tmp_path / "pyodide-lock.json").write_text(json.dumps(lock))
        fetched = wheels.find(Requirement("shapely==2.1.2"), None)
    assert fetched.read_bytes() == ours.read_bytes()
    assert wheels.find(Requirement("shapely>=2.1"), None) == fetched  # With the mirror gone.
