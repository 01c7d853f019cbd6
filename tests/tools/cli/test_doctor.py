import platform

import numpy as np
from commands import hyperview


def report(tmp_path, **variables):
    done = hyperview("doctor", cwd=tmp_path, **variables)
    assert done.returncode == 0, done.stderr
    lines = (line.split(":", 1) for line in done.stdout.splitlines())
    return {name: found.strip() for name, found in lines}


def test_it_names_what_is_in_use(tmp_path):
    found = report(tmp_path, HYPERVIEW_KERNEL="uncompiled")
    assert found["Python"].startswith(platform.python_version())
    assert f"numpy {np.__version__}" in found["Libraries"]
    assert found["Kernel"].startswith("uncompiled (")
    assert "build_kernel.py" in found["Kernel"]
    assert "HYPERVIEW_KERNEL=uncompiled" in found["Variables"]
    assert found["Renderer"].startswith(("OpenGL ", "Pillow, "))
    assert found["Audio"]


def test_a_part_that_fails_does_not_end_the_report(tmp_path):
    (tmp_path / "pyglet.py").write_text("raise RuntimeError('no driver')")
    found = report(tmp_path)
    assert found["Renderer"] == "failed: RuntimeError: no driver"
    assert "Audio" in found
