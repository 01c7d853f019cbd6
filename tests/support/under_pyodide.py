"""Under Pyodide a test is skipped as soon as it asks for what no browser has."""

import subprocess
import sys
import threading

import pytest

ABSENT = {"_miniaudio", "aiortc", "Cython", "miniaudio", "pyb2d3", "pyglet"}
ABSENT |= {"_multiprocessing", "rattler", "setuptools", "soundfile", "tqdm", "websockets"}


class AbsentLibraries:
    @staticmethod
    def find_spec(name, path, target=None):
        if name in ABSENT:
            pytest.skip(f"a browser has no {name}", allow_module_level=True)


def install():
    sys.meta_path.append(AbsentLibraries)
    subprocess.Popen.__init__ = lambda *_, **__: pytest.skip("a browser has no processes")
    threading.Thread.start = lambda _: pytest.skip("a browser has no threads")
    threading.Event.wait = lambda *_, **__: pytest.skip("a browser has no threads")
