import re
import runpy
import shutil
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


def test_the_manual_plays_the_demos_that_have_been_exported(tmp_path):
    shutil.copy(DOCS / "gallery.md", tmp_path)
    (tmp_path / "exports/swarm").mkdir(parents=True)
    (tmp_path / "exports/swarm/index.html").write_text("page")
    add_exports = runpy.run_path(str(DOCS.parent / "scripts/manual_pages.py"))["add_exports"]
    add_exports(tmp_path, tmp_path / "exports")
    (row,) = (it for it in (tmp_path / "gallery.md").read_text().splitlines() if "(play/" in it)
    assert "[`swarm`]" in row
    assert row.endswith("(play/swarm/index.html). |")
    assert (tmp_path / "play/swarm/index.html").read_text() == "page"
