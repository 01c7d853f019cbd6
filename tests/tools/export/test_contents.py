"""What is part of a game, and what only lies beside it."""

from importlib.metadata import version

import pytest

import ecs_hyperview as hv
from ecs_hyperview.tools.export.contents import find_contents


def game(folder, script, others="", **texts):
    for name, text in {"game.py": script, **dict.fromkeys(others.split(), "x"), **texts}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return str(folder)


def test_modules_are_followed_through_packages_and_relative_imports(tmp_path):
    modules = {"foes/__init__.py": "from . import bat", "foes/bat.py": "from .wings import flap"}
    found = find_contents(game(tmp_path, "import foes, math", "foes/wings.py tool.py", **modules))
    assert set(found.files) == {"game.py", *modules, "foes/wings.py"}
    assert (set(found.left_out), found.imports) == ({"tool.py"}, {"math"})


def test_a_module_that_is_imported_by_its_name_goes_in(tmp_path):
    script = "import importlib\nimportlib.import_module(f'levels.level{1}')"
    found = find_contents(game(tmp_path, script, "levels/level1.py levels/editor.py"))
    assert set(found.files) == {"game.py", "levels/level1.py"}


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("'hero.png'", "art/hero.png"),
        ("'art'", "art/hero.png art/rock1.png"),
        ("f'rock{n}.png'", "art/rock1.png"),
        ("'rock%d.png' % n", "art/rock1.png"),
        ("name + '.png'", "art/hero.png art/rock1.png photo.png"),
        ("'cave.tmx'", "cave.tmx art/rock1.png"),
        ("f'{a}/{b}', '*', '.'", ""),
    ],
)
def test_only_what_the_game_names_goes_in(tmp_path, text, wanted):
    others = "art/hero.png art/rock1.png photo.png passwords.txt"
    path = game(tmp_path, f"x = {text}", others, **{"cave.tmx": '<image source="art/rock1.png"/>'})
    assert set(find_contents(path).files) == {"game.py", *wanted.split()}


def test_hidden_files_tests_saves_and_links_stay_out_of_a_named_folder(tmp_path, scene):
    others = "art/a.png art/.env art/test_a.py tests/a.png env/pyvenv.cfg locale/de.po"
    path = game(tmp_path / "game", "x = 'art', 'a.png', 'env'", others)
    scene.save(tmp_path / "game/art/slot.json")
    (tmp_path / "secret").write_text("x")
    (tmp_path / "game/art/link.png").symlink_to(tmp_path / "secret")
    found = find_contents(path)
    assert set(found.files) == {"game.py", "art/a.png", "locale/de.po"}
    assert "art/slot.json: a save" in found.listing()
    assert "art/slot.json" in find_contents(path, ["art/slot.json"]).files


def test_art_outside_the_folder_is_refused(tmp_path):
    (tmp_path / "art").mkdir()
    with pytest.raises(hv.HyperViewError, match=r"'\.\./art' is outside"):
        find_contents(game(tmp_path / "game", "x = '../art'"))


@pytest.mark.desktop
def test_libraries_are_those_installed_and_not_those_merely_tried(tmp_path):
    script = "import PIL.Image, json\ntry:\n    import absent\nexcept ImportError:\n    pass"
    assert find_contents(game(tmp_path, script)).requirements() == [f"pillow=={version('pillow')}"]
    with pytest.raises(hv.HyperViewError, match="imports absent, which is not installed"):
        find_contents(game(tmp_path, "import absent")).requirements()


def test_a_demo_takes_only_its_own_share_of_the_assets():
    assets = find_contents("asteroids").shared_assets
    assert {"ship.png", "rock3.png", "boom.wav"} <= assets
    assert "tank_red.png" not in assets
