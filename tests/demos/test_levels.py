import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_script_writes_the_maps_that_the_demos_ship(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/art/levels.py", tmp_path], check=True)
    for name in ("meadow.tmx", "valley.tmx"):
        assert (tmp_path / name).read_text() == (ROOT / "demos/assets" / name).read_text()
