"""A sound effect that is described by plain data, in place of a file."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, get_args

from ecs_hyperview.components.rules import Rule, is_whole, optional

SoundKind = Literal["coin", "jump", "shoot", "hit", "explosion", "power_up", "blip"]
Waveform = Literal["square", "saw", "triangle", "sine", "noise"]


def _among(choices: Any) -> Rule:
    names = get_args(choices)
    return Rule(lambda value: value in names, f"one of {', '.join(map(repr, names))}")


def _between(least: float, most: float) -> Rule:
    return Rule(lambda value: least <= value <= most, f"a number from {least:g} to {most:g}")


_RULES = {
    "kind": _among(SoundKind),
    "seed": Rule(is_whole, "a whole number"),
    "seconds": optional(_between(0.01, 10)),
    "frequency": optional(_between(20, 12_000)),
    "slide": optional(_between(-6, 6)),
    "wave": optional(_among(Waveform)),
    "volume": _between(0, 1),
}


@dataclass(frozen=True, slots=True)
class MadeSound:
    """An effect for `audio.play`. `sfx` makes one. What is None is chosen by the kind and seed."""

    kind: SoundKind
    seed: int = 0
    """Each number gives another sound of that kind."""
    _: KW_ONLY
    seconds: float | None = None
    """How long it lasts."""
    frequency: float | None = None
    """Where it starts, in hertz."""
    slide: float | None = None
    """How many octaves it rises from start to end. Below 0 it falls."""
    wave: Waveform | None = None
    volume: float = 0.5
    """Its loudest sample, from 0 to 1."""

    def __post_init__(self) -> None:
        for name, rule in _RULES.items():
            if not rule.allows(value := getattr(self, name)):
                raise ValueError(f"sfx: {name} is {value!r}; it must be {rule.wanted}")


def sfx(
    kind: SoundKind,
    seed: int = 0,
    *,
    seconds: float | None = None,
    frequency: float | None = None,
    slide: float | None = None,
    wave: Waveform | None = None,
    volume: float = 0.5,
) -> MadeSound:
    """A sound effect that needs no file. The same arguments always give the same sound."""
    return MadeSound(
        kind, seed, seconds=seconds, frequency=frequency, slide=slide, wave=wave, volume=volume
    )
