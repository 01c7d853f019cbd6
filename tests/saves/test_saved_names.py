"""The names of our classes in saves. saved_names.txt only gains lines."""

from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.core.registry import DECLARATIONS, RESOURCE_NAMES, VALUE_NAMES, prefix_of
from ecs_hyperview.features import import_features


def test_the_features_declare_the_pinned_names():
    import_features()
    pinned = Path(__file__).with_name("saved_names.txt").read_text("utf-8").split()
    assert sorted(name for name in DECLARATIONS if name.startswith("hv.")) == sorted(pinned)


def test_every_component_and_saved_resource_is_declared():
    saved = [type(it) for it in hv.Scene().resources if hasattr(it, "save_state")]
    assert [kind for kind in saved if id(kind) not in RESOURCE_NAMES] == []
    ours = [kind for kind in CHECKED if prefix_of(kind) == "hv."]
    assert [kind for kind in ours if id(kind) not in VALUE_NAMES] == []
