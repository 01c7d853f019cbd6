import os

import pytest


@pytest.fixture
def fuzz_rounds():
    """Set HYPERVIEW_FUZZ_ROUNDS to fuzz at length."""
    return int(os.environ.get("HYPERVIEW_FUZZ_ROUNDS", "400"))
