"""Installs the committed project as a stranger would, outside the checkout, and plays it.

    python scripts/check_install.py [--freeze] PYTHON [PYTHON ...]

Each Python gets a wheel, an sdist and a git URL in turn. `--freeze` also tries PyInstaller.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from environment import ROOT, project

TYPED_GAME = """\
from typing import assert_type

import ecs_hyperview as hv

scene = hv.Scene()
assert_type(scene.get(1, hv.Gob), hv.Gob)
assert_type(scene.find(1, hv.Physics), hv.Physics | None)
for row in scene.query(hv.Gob, hv.Physics):
    assert_type(row, tuple[int, hv.Gob, hv.Physics])
"""
FROZEN_GAME = """\
import ecs_hyperview as hv

scene = hv.Scene(assets="art")
scene.spawn(hv.Gob("crate.png", 400, 300), hv.RigidBody())
scene.label("Grüße", 10, 10)
scene.audio.play("coin.wav")
scene.step(5)
scene.screenshot("frozen.png")
"""


def call(*command: str | Path, cwd: Path) -> None:
    print("+", *command, flush=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(command, cwd=cwd, env=env, check=True)


def check(python: str, sources: list[str | Path], folder: Path, freeze: bool) -> None:
    # A game's own modules may have the names that ours have in the checkout.
    (folder / "systems").mkdir(parents=True)
    for name in ("components.py", "demos.py", "systems/__init__.py"):
        (folder / name).write_text("raise ImportError('the game\\'s own module was imported')\n")
    call(python, "-m", "venv", "venv", cwd=folder)
    tools = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip: list[str | Path] = [tools / "python", "-m", "pip", "-q", "--disable-pip-version-check"]
    for source in sources:
        call(*pip, "uninstall", "--yes", "ecs_hyperview", cwd=folder)
        call(*pip, "install", source, cwd=folder)
        for demo in ("asteroids", "platformer"):
            flags = ["demo", demo, "--steps", "200", "--screenshot", f"{demo}.png"]
            call(tools / "python", "-m", "ecs_hyperview", *flags, cwd=folder)
            (folder / f"{demo}.png").unlink()
    call(tools / "hyperview", "new", "game", cwd=folder)
    call(tools / "hyperview", "run", "game/game.py", "--steps", "60", cwd=folder)
    call(*pip, "install", "mypy", cwd=folder)
    (folder / "typed.py").write_text(TYPED_GAME)
    call(tools / "mypy", "--strict", "typed.py", cwd=folder)
    if freeze:
        call(*pip, "install", "pyinstaller", cwd=folder)
        (folder / "frozen.py").write_text(FROZEN_GAME, "utf-8")
        art = f"--add-data={ROOT / 'demos' / 'assets'}:art"
        call(tools / "pyinstaller", "--log-level=ERROR", art, "frozen.py", cwd=folder)
        call(folder / "dist" / "frozen" / "frozen", cwd=folder / "game")
        (folder / "game" / "frozen.png").unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pythons", nargs="+")
    parser.add_argument("--freeze", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        call("git", "clone", "--quiet", ROOT, "clone", cwd=scratch)
        call(project("test"), "-m", "build", "--quiet", "--outdir", "dist", "clone", cwd=scratch)
        sources: list[str | Path] = [*sorted((scratch / "dist").iterdir()), f"git+{ROOT.as_uri()}"]
        for number, python in enumerate(args.pythons):
            check(python, sources, scratch / str(number), args.freeze and not number)
    print("Every install played.")


if __name__ == "__main__":
    main()
