import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview.platform.atomic import write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, links or modes")

# A limit on file size stops a write part way, as a full disk does. Its signal kills by default.
SAVE_PAST_A_LIMIT = """
import resource, signal, sys
import ecs_hyperview as hv

scene = hv.Scene()
for x in range(100):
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
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )


def test_an_error_names_the_target_not_the_draft(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"slot\.json'$"):
        write_atomically(tmp_path / "absent" / "slot.json", b"new")
