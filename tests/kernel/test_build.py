"""The build and the loader, tried on a small unit of their own in a copy of the kernel's frame."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
pytestmark = pytest.mark.slow

SHAPES = """\
from typing import final

import numpy as np

from ecs_hyperview.kernel.common.native import Doubles, cclass, cfunc, doubles_of

TENTH = 1 / 10
FIRST, SECOND = range(2)


@final
@cclass
class Pair:
    reads: int
    array: object
    items: Doubles

    def __init__(self, first: float, second: float) -> None:
        self.reads, self.array = 0, np.array([first, second], float)
        self.items = doubles_of(self.array)


@cfunc
def both(pair: Pair, shift: int) -> tuple[float, float]:
    pair.reads += 1
    return pair.items[FIRST], pair.items[SECOND + shift]
"""
SUMS = """\
from ecs_hyperview.kernel.trial.shapes import (
    TENTH,
    Pair,
    both,
)


def residue(pair: Pair, shift: int = 0, kind: type = int) -> float:
    total = 0.0
    first, second = both(pair, shift)
    total += first * TENTH - second
    return total
"""
PROGRAM = """\
from abc import ABC
from ecs_hyperview.kernel import loader
from ecs_hyperview.kernel.trial.shapes import TENTH, Pair
from ecs_hyperview.kernel.trial.sums import residue
pair = Pair(10, 1)
print(loader.loaded["trial"], residue(pair, kind=ABC), pair.reads, TENTH)
"""
# 10 * 0.1 rounds to 1, but a fused multiply-add would leave 5.55e-17 of it.
RESULT = "0.0 1 0.1"


class Checkout:
    def __init__(self, root):
        self.root, self.unit = root, root / "ecs_hyperview/kernel/trial"
        skip = shutil.ignore_patterns("__pycache__")
        for folder in ("buildtools", "ecs_hyperview/kernel/common"):
            shutil.copytree(ROOT / folder, root / folder, ignore=skip)
        for path in [*ROOT.glob("ecs_hyperview/kernel/*.py"), ROOT / "scripts/build_kernel.py"]:
            (root / path.relative_to(ROOT)).parent.mkdir(exist_ok=True)
            shutil.copy(path, root / path.relative_to(ROOT))
        (root / "ecs_hyperview/__init__.py").touch()
        self.unit.mkdir()
        shutil.copy(ROOT / "ecs_hyperview/kernel/fields/__init__.py", self.unit)
        (self.unit / "shapes.py").write_text(SHAPES)
        (self.unit / "sums.py").write_text(SUMS)

    def python(self, *arguments, **variables):
        env = {k: v for k, v in os.environ.items() if not k.startswith(("HYPERVIEW", "PYTHONPATH"))}
        command = [sys.executable, *arguments]
        return subprocess.run(
            command, cwd=self.root, env=env | variables, capture_output=True, text=True
        )

    def build(self, *flags, **variables):
        return self.python("scripts/build_kernel.py", *flags, **variables)

    def run(self, more="", **variables):
        return self.python("-c", PROGRAM + more, **variables)


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "checkout")


def test_an_extension_is_used_only_for_the_source_that_it_was_built_from(checkout, tmp_path):
    cache = {"HYPERVIEW_KERNEL_CACHE": str(tmp_path / "cache")}
    assert checkout.build(**cache).stderr == "Compiling the kernel: trial\n"
    assert checkout.build().stderr == checkout.build("--quick").stderr == ""
    done = checkout.run()
    assert (done.stdout, done.stderr) == (f"optimized {RESULT}\n", "")
    done = checkout.run(HYPERVIEW_KERNEL="uncompiled")
    assert (done.stdout, done.stderr) == (f"uncompiled {RESULT}\n", "")

    other = Checkout(tmp_path / "other")
    (other.unit / "sums.py").write_bytes(SUMS.replace("\n", "\r\n").encode())
    assert other.run(**cache).stdout == f"optimized {RESULT}\n"

    (checkout.unit / "sums.py").write_text(SUMS.replace("- second", "+ second"))
    done = checkout.run(**cache)
    assert done.stdout == "uncompiled 2.0 1 0.1\n"
    assert done.stderr.count("RuntimeWarning") == 1
    assert "build_kernel.py" in done.stderr
    assert "ImportError" in checkout.run(HYPERVIEW_KERNEL="compiled").stderr


def test_the_checked_build_names_the_line_that_reads_out_of_bounds(checkout):
    assert "--checked" in checkout.run(HYPERVIEW_KERNEL="checked").stderr
    assert checkout.build("--checked").returncode == 0
    done = checkout.run("residue(pair, 1)", HYPERVIEW_KERNEL="checked")
    assert done.stdout == f"checked {RESULT}\n"
    assert f'shapes.py", line {len(SHAPES.splitlines())}' in done.stderr
    assert "IndexError" in done.stderr


def test_a_computed_negative_index_into_a_list_or_an_array_counts_from_the_end(checkout):
    more = "def at(rows: list, array: object, n: int) -> object:\n    return rows[n], array[n]\n"
    (checkout.unit / "sums.py").write_text(SUMS + more)
    assert checkout.build("--quick").returncode == 0
    use = "from ecs_hyperview.kernel.trial.sums import at\nimport numpy\n"
    done = checkout.run(use + "print(*at([1, 2], numpy.array([3, 4]), -1))")
    assert done.stdout == f"quick {RESULT}\n2 4\n", done.stderr


def test_a_damaged_extension_falls_back_to_the_source(checkout):
    name = "from ecs_hyperview.kernel.sources import *\n"
    name += "print(extension_name(KERNEL/'trial', 'quick'))"
    (checkout.unit / checkout.python("-c", name).stdout.strip()).write_text("not a library")
    done = checkout.run()
    assert done.stdout == f"uncompiled {RESULT}\n", done.stderr
    assert "could not be loaded" in done.stderr


@pytest.mark.parametrize(
    ("addition", "message"),
    [
        ("FIRST = 5", "both define FIRST"),
        ("from ecs_hyperview.kernel.trial.shapes import FIRST as ONE", "cannot rename"),
        ("def broken() -> int:\n    return nowhere", f"sums.py:{len(SUMS.splitlines()) + 2}:"),
    ],
)
def test_a_mistake_in_a_unit_is_named(checkout, addition, message):
    (checkout.unit / "sums.py").write_text(SUMS + addition + "\n")
    done = checkout.build()
    assert done.returncode == 1
    assert message in done.stderr
