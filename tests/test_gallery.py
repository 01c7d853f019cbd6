import re
from pathlib import Path

from PIL import Image

from ecs_hyperview.tools.cli.commands.demo import list_demos

DOCS = Path(__file__).parents[1] / "docs"


def test_the_gallery_shows_every_demo():
    page = (DOCS / "gallery.md").read_text(encoding="utf-8")
    for name, summary in list_demos().items():
        assert re.search(rf"/{name}(\.py)?\): {re.escape(summary)} \|", page), (
            "run scripts/gallery.py"
        )
        with Image.open(DOCS / "pictures" / f"{name}.png") as picture:
            assert picture.getcolors(20) is None
