from dataclasses import dataclass
from typing import Annotated

import pytest

import ecs_hyperview as hv
from ecs_hyperview.components.rules import CHECKED, SpanRule, check


def test_every_number_in_a_span_obeys_its_rule():
    rules = {rule for held in CHECKED.values() for rule in held.values()}
    for rule in (rule for rule in rules if isinstance(rule, SpanRule)):
        least, greatest = rule.span
        inside = [n for n in (least, greatest, 0, 0.5, 1, 1.0, 2.5, -1) if least <= n <= greatest]
        assert [number for number in inside if not rule.allows(number)] == [], rule.wanted


def test_a_tuple_is_checked_once_for_each_field_unless_it_can_change():
    asked = []
    short = hv.Rule(lambda value: asked.append(value) or len(value[0]) < 2, "short")
    never = hv.Rule(lambda value: False, "never this")

    @dataclass(slots=True)
    class Route:
        stops: Annotated[tuple, short] = ()
        other: Annotated[tuple, never] = ()

    hv.component(Route)
    fixed, loose = ((1,),), ([1],)
    for stops in (fixed, fixed, loose):
        check(1, Route(stops))
    assert asked == [fixed, loose]
    loose[0].append(2)
    with pytest.raises(ValueError, match="it must be short"):
        check(1, Route(loose))
    with pytest.raises(ValueError, match="it must be never this"):
        check(1, Route(other=fixed))


@pytest.mark.parametrize("field", ["x", "vx", "mass", "points", "seconds"])
def test_a_deleted_field_is_named_until_it_is_mended(scene, field):
    parts = [hv.Gob(hv.disc(4)), hv.Physics(), hv.Outline(), hv.Lifetime(9)]
    entity = scene.spawn(*parts)
    scene.step()
    part = next(part for part in parts if hasattr(part, field))
    value = getattr(part, field)
    delattr(part, field)
    for _ in range(2):
        with pytest.raises(ValueError, match=rf"entity {entity}: \w+\.{field} is deleted"):
            scene.step()
    setattr(part, field, value)
    scene.step()
