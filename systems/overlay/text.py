"""Text for the author, in a corner of the window."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ecs_hyperview.graphics.pictures import WHITE
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.glyphs.runs import Lettering
from ecs_hyperview.systems.overlay.marks import MARK_Z

TEXT_SIZE = 12.0
PADDING = 6.0
"""Window pixels. Panels keep their size however small the scene is."""


def text_panel(
    view: Viewpoint, corner: tuple[int, int], *columns: Sequence[str]
) -> Iterator[Quads]:
    """A dark ground, and then columns of lines on it; all but the first are aligned right."""
    from ecs_hyperview.graphics.text.layout import Ink, lay_out  # With HarfBuzz, on first use.
    from ecs_hyperview.graphics.text.quads import lettering_quads
    from ecs_hyperview.graphics.text.shaping import typesetter

    # Larger windows get larger letters, but a tiny scene blown up does not get huge ones.
    unit = max(1.0, view.size[1] * view.scale / 720) / view.scale
    setter, padding = typesetter((), TEXT_SIZE * unit), PADDING * unit
    texts = [
        Lettering(lay_out("\n".join(lines), setter), Ink(align=min(number, 1)))
        for number, lines in enumerate(columns)
    ]
    lefts = np.cumsum([0, *(text.width + 2 * padding for text in texts)])
    width, height = lefts[-1], texts[0].height + 2 * padding
    left, top = np.subtract(view.size, (width, height)) * corner
    place: dict[str, Any] = {"z": 2 * MARK_Z, "hud": True}
    edges = (left, top), (width, 0), (0, height)
    yield Quads.build([WHITE], 0, *edges, tint=(0, 0, 0, 190), **place)
    yield lettering_quads(texts, [(left + x + padding, top + padding) for x in lefts[:-1]], **place)
