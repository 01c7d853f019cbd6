"""How a picture is coloured, and mixed with what lies behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Annotated, Any, Literal

from ecs_hyperview.components.gob import IMAGE
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rules import FINITE, Rule, Share, component, is_finite, optional

BLENDS = ("normal", "add", "multiply", "screen")
MAX_RIM = 32

BLEND = Rule(lambda blend: blend in BLENDS, "'normal', 'add', 'multiply' or 'screen'")
SHADER = Rule(lambda file: isinstance(file, str | PathLike), "the name or path of a GLSL file")


def _is_uniform(value: Any) -> bool:
    if IMAGE.allows(value) or FINITE.allows(value):
        return True
    return len(value) > 0 and all(FINITE.allows(v) or all(map(is_finite, v)) for v in value)


_UNIFORMS = Rule(
    lambda given: (
        isinstance(given, Mapping)
        and all(isinstance(name, str) and _is_uniform(value) for name, value in given.items())
    ),
    "a dict of names to finite numbers, lists of those, or pictures",
)
_RIM = Rule(lambda width: is_finite(width) and 0 <= width <= MAX_RIM, f"0 to {MAX_RIM}")

Uniforms = Annotated[dict[str, float | Sequence[Any] | ImageRef] | None, optional(_UNIFORMS)]


@component
@dataclass(slots=True)
class Material:
    """Changes how a Gob, its Text or its tiles are drawn.

    Its particles and its Trail take only `blend` and `lit`.
    """

    blend: Annotated[Literal["normal", "add", "multiply", "screen"], BLEND] = "normal"
    """Covers what is behind, adds light to it, darkens it, or lightens it."""
    _: KW_ONLY
    flash: Share = 0.0
    """How far the picture is mixed toward `flash_color`. Its alpha is kept."""
    flash_color: Paint = "white"
    lit: bool = True
    """Whether the scene's Lighting reaches it. False keeps its own colours in the dark."""
    rim: Annotated[float, _RIM] = 0.0
    """The width of a line round the picture's shape, in pixels."""
    rim_color: Paint = "white"
    shader: Annotated[str | PathLike[str] | None, optional(SHADER)] = None
    """A GLSL fragment shader, looked for like an image."""
    uniforms: Uniforms = None
    """The values of the shader's uniforms, by name."""
