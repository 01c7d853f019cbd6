from dataclasses import fields

import pytest

import ecs_hyperview as hv
from ecs_hyperview.components.styles import BarStyle, EmitterStyle, TextStyle


@pytest.mark.parametrize(
    ("style", "component", "given"),
    [(TextStyle, hv.Text, {"text"}), (BarStyle, hv.Bar, {"value"}), (EmitterStyle, hv.Emitter, ())],
)
def test_a_style_has_its_components_fields(style, component, given):
    assert set(style.__annotations__) == {field.name for field in fields(component)} - set(given)
