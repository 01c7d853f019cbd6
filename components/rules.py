"""The ranges of component fields, and the check that holds a component to them.

A field states its range in its type, as in `mass: NotNegative`. The world checks a component
when it is added, and again at the step after a field was written.
"""

import math
import sys
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from enum import Enum
from numbers import Integral
from typing import Annotated, Any, TypeVar

from ecs_hyperview.kernel.fields.journal import compare_field
from ecs_hyperview.kernel.fields.schema import INTS, SCHEMAS, TEXTS, Schema

LARGEST = 1e30
"""No finite field is larger than this, so that products of fields never overflow."""

NO_SPAN = (math.inf, -math.inf)

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Rule:
    """The values that a field may hold."""

    accepts: Callable[[Any], object]
    """True for a good value. Raising TypeError or ValueError counts as false."""
    wanted: str
    """Completes the sentence "it must be ..."."""

    def allows(self, value: object) -> bool:
        try:
            return bool(self.accepts(value))
        except (TypeError, ValueError, OverflowError):
            return False


@dataclass(frozen=True, slots=True)
class SpanRule(Rule):
    """A rule with a shortcut, by which the kernel checks numbers without calling it."""

    span: tuple[float, float]
    """Every float and int from the first to the second is good. Other values may be too."""


@dataclass(frozen=True, slots=True)
class TupleRule(Rule):
    """The same shortcut, for tuples of `length` numbers, each within `span`."""

    span: tuple[float, float]
    length: int


@dataclass(frozen=True, slots=True)
class WholeRule(Rule):
    """The same shortcut, for ints within `span`."""

    span: tuple[float, float]


@dataclass(frozen=True, slots=True)
class TextRule(Rule):
    """The same shortcut, for strings of up to so many characters."""

    longest: float


def span_of(rule: Rule) -> tuple[float, float]:
    return rule.span if isinstance(rule, SpanRule) else NO_SPAN


def is_finite(value: Any) -> bool:
    return math.fabs(value) <= LARGEST


def is_point(value: Any) -> bool:
    return len(value) == 2 and math.fabs(value[0]) <= LARGEST >= math.fabs(value[1])


def is_whole(value: Any) -> bool:
    return isinstance(value, int | Integral)


def optional(rule: Rule) -> Rule:
    """The same rule, with None allowed too."""
    wanted = f"None or {rule.wanted}"
    return replace(rule, accepts=lambda value: value is None or rule.accepts(value), wanted=wanted)


def one_of(kind: type[Enum]) -> Rule:
    """A member of an enum."""
    names = ", ".join(f"{kind.__name__}.{member.name}" for member in kind)
    return Rule(lambda value: isinstance(value, kind), f"one of {names}")


FINITE = SpanRule(is_finite, "a finite number", (-LARGEST, LARGEST))
NOT_NEGATIVE = SpanRule(
    lambda value: is_finite(value) and value >= 0, "a finite number, 0 or more", (0, LARGEST)
)
POSITIVE = SpanRule(
    lambda value: is_finite(value) and value > 0, "a finite number above 0", (math.ulp(0), LARGEST)
)
SHARE = SpanRule(lambda value: is_finite(value) and 0 <= value <= 1, "a number from 0 to 1", (0, 1))
POINT = TupleRule(is_point, "two finite numbers", FINITE.span, 2)
BYTE = SpanRule(
    lambda value: is_finite(value) and 0 <= value <= 255, "a number from 0 to 255", (0, 255)
)
COLOR = TupleRule(
    lambda value: len(value) == 3 and all(map(BYTE.accepts, value)),
    "three numbers from 0 to 255",
    BYTE.span,
    3,
)
ENTITY = WholeRule(lambda value: is_whole(value) and value > 0, "an entity", (1, LARGEST))
COUNT = WholeRule(
    lambda value: is_whole(value) and value >= 0, "a whole number, 0 or more", (0, LARGEST)
)

Finite = Annotated[float, FINITE]
NotNegative = Annotated[float, NOT_NEGATIVE]
Positive = Annotated[float, POSITIVE]
Share = Annotated[float, SHARE]
Point = Annotated[tuple[float, float], POINT]
Color = Annotated[tuple[int, int, int], COLOR]
Entity = Annotated[int, ENTITY]
Count = Annotated[int, COUNT]

CHECKED: dict[type, dict[str, Rule]] = {}
"""Every class marked by `component`, with the rule of each field that has one."""


def component(cls: type[_T]) -> type[_T]:
    """Marks a dataclass as a component whose writes are noticed and range-checked.

    Each instance has one owner, and the class no subclass.
    """
    if not is_dataclass(cls) or cls.__dataclass_params__.frozen:  # type: ignore[attr-defined]
        raise TypeError(f"put @component above a @dataclass that is not frozen, on {cls.__name__}")
    rules = CHECKED[cls] = {it.name: rule for it in fields(cls) if (rule := rule_of(cls, it.type))}
    Schema(
        cls,
        [(it.name, it.default, *schema_test(rules.get(it.name))) for it in fields(cls)],
        lambda entity, instance, name: bad_value(entity, instance, name, rules[name].wanted),
    )
    return cls


def report_assignments(schema: Schema) -> None:
    """Has an assignment to a field that is no slot noticed at once, not at the next comparison."""
    kind: Any = schema.kind
    if schema.compared and not hasattr(kind.__setattr__, "reports"):
        assign, places = kind.__setattr__, {name: at for at, name in enumerate(schema.names)}

        def report(instance: object, name: str, value: object) -> None:
            assign(instance, name, value)
            compare_field(instance, places.get(name, -1))

        report.reports = True  # type: ignore[attr-defined]
        kind.__setattr__ = report


def schema_test(rule: Rule | None) -> tuple[object, float, float, int]:
    """A rule as a Schema takes it."""
    if rule is None:
        return None, -math.inf, math.inf, 0
    if isinstance(rule, TupleRule):
        return rule.allows, *rule.span, rule.length
    if isinstance(rule, WholeRule):
        return rule.allows, *rule.span, INTS
    if isinstance(rule, TextRule):
        return rule.allows, 0, rule.longest, TEXTS
    return rule.allows, *span_of(rule), 0


def rule_of(owner: type, hint: Any) -> Rule | None:
    """The rule in the annotation of one of a class's fields, which may be quoted."""
    if isinstance(hint, str):
        with suppress(NameError):  # What is not defined yet is a class, and has no rule.
            hint = eval(hint, vars(sys.modules[owner.__module__]))
    return next((it for it in getattr(hint, "__metadata__", ()) if isinstance(it, Rule)), None)


def check(entity: int, instance: object, among: Container[str] | None = None) -> None:
    """Raises ValueError, naming entity, component and field, if a field is out of range."""
    if schema := SCHEMAS.get(type(instance)):
        schema.check(entity, instance, among)


def require_point(what: str, point: Any) -> complex:
    """An argument as `x + y * 1j`. Raises ValueError, naming `what`, unless it is a point."""
    if not POINT.allows(point):
        raise ValueError(f"{what} is {point!r}; it must be {POINT.wanted}")
    return complex(*point)


def bad_value(entity: int, instance: object, field: str, wanted: str) -> ValueError:
    """The error for a field that is out of range."""
    shown = repr(getattr(instance, field)) if hasattr(instance, field) else "deleted"
    if len(shown) > 80:
        shown = shown[:77] + "..."
    return ValueError(
        f"entity {entity}: {type(instance).__name__}.{field} is {shown}; it must be {wanted}"
    )
