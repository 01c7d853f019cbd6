import re
import subprocess
import sys
from pathlib import Path

from PIL import Image
from xvfb import environment

from ecs_hyperview.cli.commands.demo import list_demos

DOCS = Path(__file__).parents[1] / "docs"


def test_the_gallery_shows_every_demo():
    page = (DOCS / "gallery.md").read_text(encoding="utf-8")
    for name, summary in list_demos().items():
        assert f"{name}.py): {summary} |" in page, f"run python scripts/gallery.py {name}"
        with Image.open(DOCS / "pictures" / f"{name}.png") as picture:
            assert picture.getcolors(20) is None


def test_the_tests_in_the_tutorial_pass(tmp_path):
    page = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    (tmp_path / "bricks.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[-1])
    command = [sys.executable, "-m", "pytest", "bricks.py"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout
