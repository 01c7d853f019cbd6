"""The names of our classes in saves. saved_names.txt only gains lines."""

from pathlib import Path

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.saves import built_in
from ecs_hyperview.saves.layout import is_ours


def test_the_table_has_the_pinned_names():
    pinned = Path(__file__).with_name("saved_names.txt").read_text("utf-8").split()
    assert sorted([*built_in.values(), *built_in.resource_names().values()]) == sorted(pinned)


def test_every_component_and_saved_resource_is_in_the_table():
    assert set(filter(is_ours, CHECKED)) <= set(built_in.values().values())
    saved = [type(it) for it in hv.Scene().resources if hasattr(it, "save_state")]
    assert [kind for kind in saved if id(kind) not in built_in.resource_names()] == []
