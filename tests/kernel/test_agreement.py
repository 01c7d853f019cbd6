"""The kernel's source means the same compiled and uncompiled."""

import pytest
from commands import python

PROGRAM = """
import importlib, sys
demo = importlib.import_module("ecs_hyperview.demos." + sys.argv[1])
stack = demo.build(1).stack
if hasattr(demo, "pilot"):
    stack.use(demo.pilot)
stack.step(int(sys.argv[2]))
stack.top.restore(stack.top.snapshot())
stack.step(10)
print(stack.top.state_hash())
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("demo", "steps"),
    [
        ("artillery", 120),
        ("asteroids", 300),
        ("billiards", 150),
        ("platformer", 200),
        ("towers", 400),
    ],
)
def test_a_demo_ends_in_one_state(demo, steps, tmp_path):
    usual = python("-c", PROGRAM, demo, steps, cwd=tmp_path)
    uncompiled = python("-c", PROGRAM, demo, steps, cwd=tmp_path, HYPERVIEW_KERNEL="uncompiled")
    assert (usual.returncode, uncompiled.returncode) == (0, 0), usual.stderr + uncompiled.stderr
    assert usual.stdout == uncompiled.stdout
