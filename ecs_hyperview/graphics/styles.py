"""How a quad's colour is made, and how it is mixed with what lies behind."""

from dataclasses import dataclass, field
from typing import TypeAlias

from ecs_hyperview.graphics.pictures import LoneBitmap, Surface

Uniform: TypeAlias = tuple[float, ...] | LoneBitmap | Surface


@dataclass(frozen=True, slots=True)
class ShaderSource:
    """A GLSL fragment shader."""

    name: str
    """Its file, for errors."""
    text: str = field(repr=False)
    previous: "ShaderSource | None" = field(default=None, compare=False, repr=False)
    """What the file held before it was reloaded, which serves if this does not compile."""


@dataclass(frozen=True, slots=True)
class Style:
    """What the quads of one draw call share."""

    blend: str = "normal"
    lit: bool = True
    """Whether a scene's lighting is to reach them."""
    light: Surface | None = None
    """Multiplies their colour. It covers the frame."""
    flash: bool = False
    """Whether a picture is mixed toward `extra[:3]`, from 0 to 1, by the share `extra[3]`."""
    shader: ShaderSource | None = None
    uniforms: tuple[tuple[str, Uniform], ...] = ()


PLAIN = Style()
