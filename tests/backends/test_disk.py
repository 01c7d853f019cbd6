import errno
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview.app.outputs import check_output, unasked_path
from ecs_hyperview.backends import disk
from ecs_hyperview.errors import HyperViewError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, links or modes")

# A limit on file size stops a write part way, as a full disk does. Its signal kills by default.
SAVE_PAST_A_LIMIT = """
import resource, signal, sys
import ecs_hyperview as hv

scene = hv.Scene()
for x in range(8000):  # At a byte or more each, they pass the limit.
    scene.spawn(hv.Gob(x=x))
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[2]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
try:
    scene.save(sys.argv[1])
except OSError as error:
    print(error)
"""


@posix_only
@pytest.mark.parametrize("killed", [False, True])
def test_a_full_disk_or_a_kill_leaves_the_old_save(tmp_path, killed):
    path = tmp_path / "slot.json"
    path.write_bytes(b"the old save")
    command = [sys.executable, "-Bc", SAVE_PAST_A_LIMIT, path, "SIG_DFL" if killed else "SIG_IGN"]
    result = subprocess.run(command, cwd=Path(hv.__file__).parents[1], capture_output=True)
    assert path.read_bytes() == b"the old save"
    if killed:
        assert result.returncode == -signal.SIGXFSZ
    else:
        assert b"slot.json" in result.stdout
        assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_a_link_is_followed_and_permissions_are_kept(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    disk.write(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_an_error_names_the_target_not_the_draft(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"slot\.json'$"):
        disk.write(tmp_path / "absent" / "slot.json", b"new")


@pytest.mark.parametrize("refusals", [3, 1000])
def test_a_file_that_a_scanner_holds_is_waited_for_but_not_for_ever(
    tmp_path, monkeypatch, refusals
):
    path, replace, waits = tmp_path / "slot.json", os.replace, []
    path.write_bytes(b"old")

    def held(*paths):
        if len(waits) < refusals:
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        replace(*paths)

    monkeypatch.setattr(os, "replace", held)
    monkeypatch.setattr("time.sleep", waits.append)
    if refusals == 3:
        disk.write(path, b"new")
    else:
        with pytest.raises(PermissionError, match=r"slot\.json"):
            disk.write(path, b"new")
    assert path.read_bytes() == (b"new" if refusals == 3 else b"old")
    assert sum(waits) < 3
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_that_only_its_access_list_protects_is_found_read_only(tmp_path, monkeypatch):
    check_output(tmp_path / "shot.png")
    assert list(tmp_path.iterdir()) == []

    def denied(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.chdir(tmp_path)
    elsewhere = Path(tempfile.gettempdir())
    with monkeypatch.context() as patch:
        patch.setattr(os, "open", denied)
        with pytest.raises(HyperViewError, match="read-only"):
            check_output(tmp_path / "shot.png")
        assert unasked_path("game", ".png").parent == elsewhere
