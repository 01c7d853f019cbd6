import errno
import subprocess
import sys
from pathlib import Path

import pytest
from xvfb import environment

from ecs_hyperview.tools.cli.main import main


def test_the_project_plays_and_passes_its_tests_from_anywhere(tmp_path, capsys):
    folder = tmp_path / "games" / "mein Spiel é"
    assert main(["new", str(folder)]) == 0
    assert "game.py" in capsys.readouterr().out
    for arguments in (
        ["pytest", "-q", folder],
        ["ecs_hyperview", "run", folder / "game.py", "--steps", "30", "--screenshot", "out.png"],
    ):
        command = [sys.executable, "-m", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
    assert (tmp_path / "out.png").exists()


def test_other_files_in_the_folder_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["new", str(tmp_path)]) == 0
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert (tmp_path / "game.py").exists()


@pytest.mark.parametrize("name", ["game.py", "README.md", "assets/coin.wav", "assets"])
def test_it_never_overwrites(tmp_path, capsys, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    assert main(["new", str(tmp_path)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert Path(name).name in line
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / name).read_text() == "mine"


def test_a_full_disk_leaves_nothing_behind(tmp_path, monkeypatch, capsys):
    real = Path.open

    def fill_up(path, mode="r", *args, **options):
        if mode == "xb" and path.suffix == ".wav":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, mode, *args, **options)

    monkeypatch.setattr(Path, "open", fill_up)
    assert main(["new", str(tmp_path / "a" / "b")]) == 2
    assert "No space left" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []
