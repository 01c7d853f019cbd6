"""Effects on the whole picture of the scene, for `camera.effects`."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Annotated, TypeAlias

from ecs_hyperview.components.material import SHADER, Uniforms
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rules import Finite, NotNegative, Positive, Share


@dataclass(slots=True)
class Bloom:
    """Makes what is bright glow."""

    strength: NotNegative = 1.0
    """Multiplies the glow."""
    _: KW_ONLY
    threshold: Share = 0.7
    """Only a pixel whose brightest channel is above this share glows."""
    radius: Positive = 24.0
    """How far the glow spreads, in pixels."""


@dataclass(slots=True)
class Vignette:
    """Darkens the picture toward its corners."""

    strength: Share = 0.6
    """How far the corners are mixed toward `color`."""
    _: KW_ONLY
    start: Share = 0.4
    """The share of the way from the centre to a corner at which it begins."""
    color: Paint = "black"


@dataclass(slots=True)
class ColorGrade:
    """Adjusts colours, by each field in turn."""

    _: KW_ONLY
    brightness: NotNegative = 1.0
    """Multiplies every channel."""
    contrast: Finite = 1.0
    """Multiplies each channel's distance from middle grey. -1 makes a negative."""
    saturation: NotNegative = 1.0
    """0 is grey, and above 1 is more vivid."""
    tint: Paint = "white"
    """Multiplies red, green and blue."""


@dataclass(slots=True)
class Pixelate:
    """Shows the picture in square blocks, each with the colour at its middle."""

    size: Positive = 4.0
    """The side of a block, in pixels."""


@dataclass(slots=True)
class ShaderEffect:
    """Draws the picture through a shader of your own."""

    shader: Annotated[str | PathLike[str], SHADER]
    """A GLSL fragment shader, looked for like an image."""
    _: KW_ONLY
    uniforms: Uniforms = None
    """The values of the shader's uniforms, by name."""


EFFECTS = (Bloom, Vignette, ColorGrade, Pixelate, ShaderEffect)

ScreenEffect: TypeAlias = (
    Bloom | Vignette | ColorGrade | Pixelate | ShaderEffect | str | PathLike[str]
)


def check_effects(effects: object) -> None:
    """Raises ValueError, naming what is wrong, unless this is a list of good effects."""
    if not isinstance(effects, list | tuple):
        raise ValueError(f"the camera's effects are {effects!r:.80}; they must be a list")
    for effect in effects:
        if isinstance(effect, EFFECTS):
            check_record(effect)
        elif not SHADER.allows(effect):
            kinds = ", ".join(f"{kind.__name__}()" for kind in EFFECTS)
            raise ValueError(f"the camera has the effect {effect!r:.80}; give {kinds} or a file")
