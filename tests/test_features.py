"""The one list of features, and what is made from it."""

import runpy
from pathlib import Path

import pytest

import ecs_hyperview as hv
from ecs_hyperview.features import FEATURES, fetch

ROOT = Path(__file__).resolve().parents[1]


def test_the_stubs_are_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "scripts" / "stubs.py"))["stubs"]().items():
        assert path.read_text("utf-8") == text, "run scripts/stubs.py"


@pytest.mark.parametrize("module", [hv, hv.plugins])
def test_every_name_is_listed_and_found(module):
    assert set(module.__all__) <= set(dir(module))
    assert all(hasattr(module, name) for name in module.__all__)
    with pytest.raises(AttributeError, match="Gobb"):
        _ = module.Gobb


def test_no_name_is_listed_twice():
    for lists in (
        [names for it in FEATURES for names in (it.names, *it.components.values())],
        [f"{it.verbs} {it.resource.lower()}" for it in FEATURES],
        [it.plugin for it in FEATURES],
    ):
        names = " ".join(lists).split()
        assert len(names) == len(set(names))


def test_a_verb_is_its_features_own_function():
    for it in FEATURES:
        for verb in it.verbs.split():
            assert getattr(hv.Scene, verb) is fetch(it.module, verb)
