"""Messages and commands on a Windows console."""

from types import SimpleNamespace

import pytest
from commands import WALKER, hyperview, python

from ecs_hyperview.app import outputs
from ecs_hyperview.backends import console

CP1252 = {"PYTHONIOENCODING": "cp1252"}


def test_a_path_that_the_console_cannot_spell_is_escaped(tmp_path):
    folder = tmp_path / "игра"
    escaped = r"\u0438\u0433\u0440\u0430"
    made = hyperview("new", folder, cwd=tmp_path, **CP1252)
    assert (made.returncode, made.stdout.count(escaped)) == (0, 2), made.stderr
    (folder / "walker.py").write_text(WALKER)
    played = python("walker.py", cwd=folder, **CP1252)
    assert (played.returncode, played.stdout.count(escaped)) == (0, 1), played.stderr


def test_a_program_with_no_console_says_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr("sys.stdout", None)
    monkeypatch.setattr("sys.stderr", None)
    outputs.say("lost")
    outputs.write_file(tmp_path / "a", b"kept")
    assert (tmp_path / "a").read_bytes() == b"kept"


@pytest.mark.parametrize(
    ("platform", "word", "quoted"),
    [
        ("win32", r"C:\games\crash.json", r"C:\games\crash.json"),
        ("win32", r"C:\My Games\a.py", r'"C:\My Games\a.py"'),
        ("win32", "cats&dogs.py", '"cats&dogs.py"'),
        ("win32", "my games\\", '"my games\\\\"'),
        ("win32", "%TEMP% 1.py", '^%TEMP^%" 1.py"'),
        ("win32", "", '""'),
        ("linux", "my $game.py", "'my $game.py'"),
    ],
)
def test_a_command_is_quoted_for_the_systems_shell(monkeypatch, platform, word, quoted):
    monkeypatch.setattr(console, "sys", SimpleNamespace(platform=platform))
    assert console.shell_command(["run", word]) == f"run {quoted}"
