import sys
import unicodedata
from types import SimpleNamespace

import pytest

from ecs_hyperview.assets.finding import find_file, search_folders
from ecs_hyperview.errors import BadFileError, MissingFileError


@pytest.fixture
def folder(tmp_path):
    for name in ["rock.png", "Ship.PNG", "foes/bat.png", "foes/héros 勇者.png"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"x")
    return tmp_path


def test_separators_and_accents_may_be_written_either_way(folder):
    decomposed = unicodedata.normalize("NFD", "foes\\héros 勇者.png")
    assert find_file(decomposed, [folder]).samefile(folder / "foes/héros 勇者.png")


def test_the_first_folder_that_has_the_file_wins(folder):
    (folder / "foes/rock.png").write_bytes(b"x")
    assert find_file("rock.png", [folder / "none", folder / "foes", folder]).parent.name == "foes"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("rokc.png", "rock.png"),
        ("rock", "rock.png"),
        ("rock.jpg", "rock.png"),
        ("ship.png", "Ship.PNG"),
        ("bat.png", "foes/bat.png"),
        ("Foes/bat.png", "foes/bat.png"),
        ("fose\\bat.png", "foes/bat.png"),
    ],
)
def test_a_slip_gets_the_nearest_name_and_the_folders(folder, typed, meant):
    if (folder / typed).exists():
        pytest.skip("this file system ignores letter case")
    with pytest.raises(MissingFileError) as caught:
        find_file(typed, [folder / "none", folder], "image")
    searched = f"{str(folder / 'none')!r}, {str(folder)!r}"
    assert str(caught.value) == f"image {typed!r} not found in {searched}; did you mean {meant!r}?"


@pytest.mark.parametrize("typed", ["zebra.png", "", "a\0b", "x" * 5000, "no/such/place.png"])
def test_nothing_is_suggested_for_a_name_like_no_other(folder, typed):
    with pytest.raises(MissingFileError, match="check its name"):
        find_file(typed, [folder])


def test_a_folder_is_not_a_file(folder):
    with pytest.raises(BadFileError, match="is a folder"):
        find_file("foes", [folder])


def test_a_relative_folder_is_beside_the_script_then_in_the_working_directory(folder, monkeypatch):
    script = SimpleNamespace(__file__=str(folder / "game" / "main.py"))
    monkeypatch.setitem(sys.modules, "__main__", script)
    monkeypatch.chdir(folder / "foes")
    assert search_folders("art") == (folder / "game/art", folder / "foes/art")
    assert search_folders(folder) == (folder,)


def test_a_frozen_game_looks_in_its_bundle_first(folder, monkeypatch):
    monkeypatch.setattr(sys, "_MEIPASS", str(folder), raising=False)
    assert search_folders("art")[0] == folder / "art"


def test_a_script_is_not_suggested_for_a_picture(tmp_path):
    (tmp_path / "ship.py").touch()
    with pytest.raises(MissingFileError, match="check its name"):
        find_file("ship.png", [tmp_path], "image")
