"""scripts/check_web.py runs these, since they need its wheels. They skip without."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def wheel_folder():
    if not (folder := os.environ.get("HYPERVIEW_WEB_WHEELS")):
        pytest.skip("run scripts/check_web.py")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ecs_hyperview.tools.export.web.bundles.BEST", 1)  # Size is not tested here.
        yield Path(folder)


@pytest.fixture(scope="session")
def browser(wheel_folder):
    from browser import chromium

    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def exported(wheel_folder, tmp_path_factory):
    """Takes a demo's name, a folder or a script's text, and gives the folder of its export."""
    from ecs_hyperview.tools.cli.main import main

    def export(game, *more):
        home = tmp_path_factory.mktemp("export")
        if "\n" in str(game):
            (home / "game.py").write_text(game)
            game = home / "game.py"
        flags = ["--out", str(home / "site"), "--wheels", str(wheel_folder)]
        assert main(["export", "web", str(game), *flags, *more]) == 0
        return home / "site"

    return export
