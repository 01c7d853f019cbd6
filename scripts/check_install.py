"""Installs the committed project as a stranger would, outside the checkout, and plays it.

    python scripts/check_install.py [--freeze] PYTHON [OTHER_PYTHON]

The kernel is installed in all three ways, which must play alike. The first Python gets a wheel
that the system's compiler has built. The other has no compiler: it builds a git URL with zig, and
then runs the sdist uncompiled. `--freeze` also exports a game for the desktop.
"""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from environment import ROOT

TYPED_GAME = """\
from typing import assert_type

import ecs_hyperview as hv

scene = hv.Scene()
assert_type(scene.get(1, hv.Gob), hv.Gob)
assert_type(scene.find(1, hv.Physics), hv.Physics | None)
for row in scene.query(hv.Gob, hv.Physics):
    assert_type(row, tuple[int, hv.Gob, hv.Physics])
# An ignore that is not needed is an error, so each of these slips must be caught.
scene.label("Score", 8, 8, colour="red")  # type: ignore[call-arg]
scene.burst(8, 8, sped=3)  # type: ignore[call-arg]
scene.after(1, scene.despawn, "ship")  # type: ignore[arg-type]
"""
HASHED_GAME = """\
from ecs_hyperview.demos import asteroids

stack = asteroids.build(1).stack
stack.use(asteroids.pilot)
stack.step(600)
print(stack.top.state_hash())
"""
FROZEN_GAME = """\
import ecs_hyperview as hv
from ecs_hyperview.demos import emberdeep

stack = emberdeep.build(1).stack
stack.use(emberdeep.pilot)
stack.step(600)
assert "dig.wav" in stack.top.audio.played
stack.top.spawn(hv.Gob("keg.png"), hv.RigidBody())  # The game itself does without Box2D.
stack.step()
stack.top.screenshot("frozen.png")
"""


class Stranger:
    """A new virtual environment, in a folder with a game's own modules."""

    def __init__(self, python: str, folder: Path) -> None:
        # A game's own modules may have the names that ours have in the checkout.
        (folder / "systems").mkdir(parents=True)
        for name in ("components.py", "demos.py", "systems/__init__.py"):
            (folder / name).write_text("raise ImportError('a module of the game was imported')\n")
        self.folder = folder
        self.tools = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
        call(python, "-m", "venv", "venv", cwd=folder)

    def python(self, *arguments: str | Path, **variables: str) -> str:
        return call(self.tools / "python", *arguments, cwd=self.folder, **variables)

    def install(self, *arguments: str | Path, **variables: str) -> None:
        self.python("-m", "pip", "install", "--no-compile", *arguments, **variables)

    def play(self, kernel: str) -> str:
        """Plays with a kernel that must be of this build. Returns a long run's hash."""
        report = self.python("-m", "ecs_hyperview", "doctor")
        builds = re.findall(r"(\w+) \(", report.split("Kernel:")[1].split("\n")[0].split(". ")[0])
        require(builds == [kernel], f"the kernel should be {kernel}:\n{report}")
        for demo in ("asteroids", "platformer"):
            flags = ["--steps", "200", "--screenshot", f"{demo}.png"]
            self.python("-m", "ecs_hyperview", "demo", demo, *flags)
            (self.folder / f"{demo}.png").unlink()
        output = self.python("-c", HASHED_GAME)
        warnings = output.count("runs much slower")
        require(warnings == (kernel == "uncompiled"), f"the wrong warnings:\n{output}")
        return output.split()[-1]

    def develop(self) -> None:
        call(self.tools / "hyperview", "new", "game", cwd=self.folder)
        call(self.tools / "hyperview", "run", "game/game.py", "--steps", "60", cwd=self.folder)
        self.install("mypy")
        (self.folder / "typed.py").write_text(TYPED_GAME)
        self.python("-m", "mypy", "--strict", "typed.py")

    def freeze(self) -> None:
        self.install("pyinstaller")
        (self.folder / "source").mkdir()
        (self.folder / "source" / "frozen.py").write_text(FROZEN_GAME, "utf-8")
        export = ["export", "desktop", "source/frozen.py", "--out", "dist"]
        call(self.tools / "hyperview", *export, cwd=self.folder)
        program = self.folder / "dist" / "frozen"
        call(program, cwd=self.folder / "game", HYPERVIEW_KERNEL="compiled")
        (self.folder / "game" / "frozen.png").unlink()


def call(*command: str | Path, cwd: Path, **variables: str) -> str:
    """Runs a command that must succeed, and returns all that it printed."""
    start = time.monotonic()
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHON", "HYPERVIEW_"))}
    done = subprocess.run(
        command,
        cwd=cwd,
        env=kept | variables | {"PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    shown = " ".join([*map("=".join, variables.items()), *map(str, command)]).split("\n")[0]
    print(f"{time.monotonic() - start:4.0f} s  {shown}", flush=True)
    require(not done.returncode, done.stdout)
    return done.stdout


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise SystemExit(problem)


def with_wheel(user: Stranger, sdist: Path, freeze: bool) -> str:
    # What the checkout has built need not be built again. One small unit shows that pip can.
    (built := user.folder / "built").mkdir()
    for extension in ROOT.glob("ecs_hyperview/kernel/*/_*-optimized.*"):
        if extension.parent.name != "mixing":
            shutil.copy(extension, built)
    user.python("-m", "pip", "wheel", "--no-deps", sdist, HYPERVIEW_KERNEL_CACHE=str(built))
    user.install(next(user.folder.glob("*.whl")))
    played = user.play("optimized")
    user.develop()
    if freeze:
        user.freeze()
    return played


def without_a_compiler(user: Stranger, sdist: Path) -> set[str]:
    user.install(f"git+{ROOT.as_uri()}", CC="no-such-compiler")
    by_zig = user.play("optimized")
    # Without isolation pip fetches no zig, which leaves the build with nothing.
    user.python("-m", "pip", "uninstall", "--yes", "ecs_hyperview")
    user.install("--upgrade", "setuptools", "cython")
    user.install("--no-build-isolation", sdist, CC="no-such-compiler")
    user.python("-m", "pip", "uninstall", "--yes", "cython")
    return {by_zig, user.play("uncompiled")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python")
    parser.add_argument("other", nargs="?")
    parser.add_argument("--freeze", action="store_true")
    args = parser.parse_args()
    first, other = args.python, args.other or args.python
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(1) as pool:
        scratch = Path(name)
        call("git", "clone", "--quiet", ROOT, "clone", cwd=scratch)
        user = Stranger(first, scratch / "wheel")
        user.install("build")
        user.python("-m", "build", "--sdist", "--outdir", scratch / "sdist", scratch / "clone")
        (sdist,) = (scratch / "sdist").iterdir()
        bare = pool.submit(lambda: without_a_compiler(Stranger(other, scratch / "bare"), sdist))
        hashes = {with_wheel(user, sdist, args.freeze), *bare.result()}
        require(len(hashes) == 1, f"the three kernels played differently: {hashes}")
    print("Every install played.")


if __name__ == "__main__":
    main()
