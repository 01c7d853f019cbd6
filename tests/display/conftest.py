import pytest
from pictures import use_renderer

import ecs_hyperview as hv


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
