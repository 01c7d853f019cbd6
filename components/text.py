"""Words in the scene or on the HUD."""

from dataclasses import KW_ONLY, dataclass
from os import PathLike
from typing import Annotated, Any, Literal, TypeAlias

from ecs_hyperview.components.grid_font import GridFont
from ecs_hyperview.components.markup import MAX_SIZE
from ecs_hyperview.components.paint import Paint
from ecs_hyperview.components.rich import Phrase, TextLike
from ecs_hyperview.components.rules import (
    POSITIVE,
    Point,
    Rule,
    TextRule,
    component,
    is_finite,
    optional,
)

MAX_CHARACTERS = 10_000
MAX_STROKE = 100
MAX_FONTS = 16

FontRef: TypeAlias = str | PathLike[str] | GridFont


def _are_fonts(font: Any) -> bool:
    fonts = font if isinstance(font, list | tuple) else [font]
    return len(fonts) <= MAX_FONTS and all(isinstance(f, str | PathLike | GridFont) for f in fonts)


WORDS = TextRule(
    lambda text: isinstance(text, str) and len(text) <= MAX_CHARACTERS,
    f"a string of at most {MAX_CHARACTERS} characters",
    MAX_CHARACTERS,
)
TEXT = TextRule(
    lambda text: len(text) <= MAX_CHARACTERS if isinstance(text, str) else isinstance(text, Phrase),
    f"{WORDS.wanted}, or from hv.rich or hv.tr",
    MAX_CHARACTERS,
)
SIZE = Rule(lambda size: is_finite(size) and 1 <= size <= MAX_SIZE, f"from 1 to {MAX_SIZE}")
STROKE = Rule(lambda width: is_finite(width) and 0 <= width <= MAX_STROKE, f"0 to {MAX_STROKE}")
FONT = Rule(
    _are_fonts, f"the name or path of a font file, a GridFont, or up to {MAX_FONTS} in a list"
)
ALIGN = Rule(lambda align: align in ("left", "center", "right"), "'left', 'center' or 'right'")


@component
@dataclass(slots=True)
class Text:
    """Draws a string at its Gob: centred on the Gob's picture, or else placed by its anchor."""

    text: Annotated[TextLike, TEXT] = ""
    """A string is drawn as it is, and only `hv.rich` has tags. A newline starts a line."""
    _: KW_ONLY
    size: Annotated[float, SIZE] = 20.0
    """The font's em, in pixels."""
    color: Paint = (255, 255, 255)
    font: Annotated[FontRef | list[FontRef] | tuple[FontRef, ...] | None, optional(FONT)] = None
    """A TrueType, OpenType or BMFont file, a GridFont, or a list to try. None is the built-in."""
    align: Annotated[Literal["left", "center", "right"], ALIGN] = "left"
    """How shorter lines lie against the longest."""
    wrap: Annotated[float | None, optional(POSITIVE)] = None
    """The widest a line may be, in pixels. None breaks only at newlines."""
    stroke: Annotated[float, STROKE] = 0.0
    """The width of a border around the letters, in pixels."""
    stroke_color: Paint = (0, 0, 0)
    offset: Point = (0.0, 0.0)
    """Moves the text from its place, in pixels that turn and scale with the Gob."""
