"""Takes the pictures of the inspector and the profiler, by following their tutorial in a window.

It needs Xvfb and xdotool.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "docs" / "pictures" / "manual"
SIZE = (1120, 600)
PADDLE, SPEED = (400, 560), (1000, 270)

sys.path.insert(0, str(ROOT / "tests" / "support"))


def main() -> None:
    from xvfb import virtual_display

    page = (ROOT / "docs" / "tutorial-tools.md").read_text("utf-8")
    blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```$", page, re.S | re.M))
    with tempfile.TemporaryDirectory() as folder, virtual_display(SIZE) as screen:
        Path(folder, "things.toml").write_text(blocks["toml"], "utf-8")
        Path(folder, "tuned.py").write_text(blocks["python"], "utf-8")
        screen.start(["tuned.py"], cwd=folder)
        window = screen.window("Bricks")
        screen.key("F2")
        time.sleep(5)
        screen.grab().crop((0, 0, 800, 600)).save(PICTURES / "profiler.png", optimize=True)
        screen.xdotool("windowsize", window, *SIZE)
        screen.key("F2", "F1")
        for point in (PADDLE, SPEED):
            time.sleep(1.5)
            screen.click(*point)
        time.sleep(1)
        screen.key("9", "Return")
        time.sleep(1)
        screen.grab().save(PICTURES / "inspector.png", optimize=True)


if __name__ == "__main__":
    main()
