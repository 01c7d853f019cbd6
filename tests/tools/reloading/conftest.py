import contextlib

import pytest

from tests.support.watching import watching


@pytest.fixture
def watch(tmp_path):
    """Starts a game under `--watch`, from the text of its script and of its other modules."""
    with contextlib.ExitStack() as stack:
        yield lambda game=None, **modules: stack.enter_context(watching(tmp_path, game, **modules))
