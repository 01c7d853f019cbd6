import signal
import sys
import uuid
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from pictures import use_renderer

import ecs_hyperview as hv

if sys.platform == "emscripten":
    import under_pyodide

    under_pyodide.install()

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl+C ignored, which child processes would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _no_real_player_folder(tmp_path_factory):
    """For the fixtures that outlive a test."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HYPERVIEW_PLAYER_FOLDER", str(tmp_path_factory.mktemp("player")))
        yield


@pytest.fixture(autouse=True)
def player_root(tmp_path_factory):
    """Stands for the user's own data folder, in child processes too. It does not exist yet."""
    folder = tmp_path_factory.getbasetemp() / "players" / uuid.uuid4().hex
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HYPERVIEW_PLAYER_FOLDER", str(folder))
        yield folder


@pytest.fixture
def scene():
    with hv.Scene() as scene:
        yield scene


@pytest.fixture(scope="session")
def shared_data():
    """Third-party sample files, which are kept beside the checkout and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no sample files beside the checkout")
    return folder


@pytest.fixture(params=["opengl", "pillow"])
def renderer(request, monkeypatch):
    """Runs the test once with each renderer."""
    use_renderer(monkeypatch, request.param)
    return request.param


@pytest.fixture
def small():
    """A black scene of 200 by 100."""
    with hv.Scene(size=(200, 100)) as scene:
        yield scene
