"""A font whose letters are pictures, whichever file it came from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, zip_longest

from ecs_hyperview.assets.picture import Pixels


@dataclass(frozen=True, slots=True)
class Glyph:
    """One character. Lengths are in the font's own pixels."""

    left: int
    """From the pen to its picture."""
    top: int
    """From the top of the line to its picture."""
    width: int
    height: int
    advance: float
    """How far the pen moves on."""
    pixels: Callable[[], Pixels]


@dataclass(frozen=True, eq=False)
class BitmapFont:
    """Equal only to itself, so that a font which is read again is painted again."""

    em: float
    """The Text `size` at which its pictures are drawn as they are."""
    line_height: float
    base: float
    """From the top of the line to the baseline."""
    glyphs: Mapping[str, Glyph]
    kerning: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @cached_property
    def overhang(self) -> float:
        """The furthest that any glyph reaches past its advance or its line."""
        return max(
            max(0, -g.left, -g.top, g.left + g.width, g.top + g.height - self.line_height)
            for g in self.glyphs.values()
        )

    def pens(self, text: str) -> list[float]:
        """Where the pen is before each character, and after the last. It never goes back."""
        steps = (
            max(0.0, self.glyphs[char].advance + self.kerning.get((char, after), 0))
            for char, after in zip_longest(text, text[1:], fillvalue="")
        )
        return list(accumulate(steps, initial=0.0))
