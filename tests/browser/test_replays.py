import os

from browser import opened

from ecs_hyperview.tools.cli.commands.demo import list_demos
from ecs_hyperview.tools.cli.main import main

WITH_RIGID_BODIES = {"car", "slingshot"}
STEPS = int(os.environ.get("HYPERVIEW_WEB_STEPS", 120))
PLAYER = """
from pathlib import Path
import ecs_hyperview.demos
from ecs_hyperview.tools.cli.main import main

for replay in sorted(Path("replays").glob("*.json")):
    print(replay.stem, end=": ")
    main(["replay", str(replay), "--no-window"])
"""


def test_a_desktop_s_replay_of_each_demo_has_every_hash_equal(browser, exported, tmp_path):
    (tmp_path / "replays").mkdir()
    (tmp_path / "game.py").write_text(PLAYER)
    names = sorted(list_demos().keys() - WITH_RIGID_BODIES)
    for name in names:
        file = tmp_path / "replays" / f"{name}.json"
        assert main(["demo", name, "--steps", str(STEPS), "--save-replay", str(file)]) == 0
    site = exported(tmp_path, *(f"--include=replays/{name}.json" for name in names))
    with opened(browser, site) as tab:
        assert not tab.error
        verdict = f"Replayed {STEPS} of {STEPS} steps; all {STEPS + 1} state hashes checked match."
        assert tab.lines == [f"{name}: {verdict}" for name in names]
