from importlib.util import find_spec
from pathlib import Path

if find_spec("pyb2d3") is None:
    collect_ignore = [
        path.name
        for path in Path(__file__).parent.glob("test_*.py")
        if path.name != "test_without_box2d.py"
    ]
