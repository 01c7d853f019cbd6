"""What a module of `scenes/` declares, and the list of all that they do.

A module has `SCENES`, a dict of `Benchmark` by name, and may have `TARGETS`, a list of `Target`.
"""

import importlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

Step = Callable[[], object]
"""The call that is timed. It may return a dict of CPU seconds: parts of the step to report by
name, or under "time" what counts in place of the whole call."""


class Trial(NamedTuple):
    """A step with work around it that is not timed."""

    step: Step
    before: Callable[[], object] | None = None
    """Runs before each step."""
    figures: Callable[[], dict[str, float]] | None = None
    """Measures something other than time, after each burst."""


class Benchmark(NamedTuple):
    title: str
    size: int
    builders: Mapping[str, Callable[[int], Step | Trial]]
    """For each engine, a function that makes the scene at a size. `--tiny` asks for 30 or less."""
    warm_up: int = 60
    """How many steps run before any is measured."""
    burst: int = 10
    """How many steps are measured at a turn."""


class Figure(NamedTuple):
    scene: str
    engine: str = "hyperview"
    name: str = "time"
    """Or "peak MB", "growth MB", a part of a step, or one of a Trial's figures. Times are ms."""


class Target(NamedTuple):
    """Holds if `top / bottom`, or else `top` alone, is at most (or at least) `bound`."""

    title: str
    bound: float
    top: Figure
    bottom: Figure | None = None
    at_least: bool = False


def faster_than(engine: str, scene: str, bound: float) -> Target:
    title = f"times as fast as {engine}"
    return Target(title, bound, Figure(scene, engine), Figure(scene), at_least=True)


def against(title: str, scene: str, base: Figure, bound: float) -> Target:
    return Target(f"time against {title}", bound, Figure(scene), base)


def load() -> tuple[dict[str, Benchmark], list[Target]]:
    scenes: dict[str, Benchmark] = {}
    targets: list[Target] = []
    for path in sorted(Path(__file__).with_name("scenes").glob("[!_]*.py")):
        module = importlib.import_module(f"scenes.{path.stem}")
        if taken := scenes.keys() & module.SCENES.keys():
            raise ValueError(f"{path.name}: another module has the scenes {sorted(taken)}")
        scenes |= module.SCENES
        targets += getattr(module, "TARGETS", [])
    return scenes, targets
