"""Spares a frame that is mostly text from being made again while nothing in it changes."""

from operator import attrgetter

from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Frame, Viewpoint, project
from ecs_hyperview.kernel.glyphs.expansion import has_animation

LEAST_GROWTH = 2
"""A frame is kept if its glyphs make it so many times as many quads, as comparing then pays."""

_lens_of = attrgetter("size", "x", "y", "zoom", "scale", "pixel_art", "angle", "lead")
"""All that `project` reads of a Viewpoint, but for the clock of animated text."""


class Stills:
    """Keeps the latest frame, and what it was made from."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._content: object = None

    def project(self, quads: Quads, view: Viewpoint) -> Frame:
        """As `project`, but the very same Frame as before if it would look the same."""
        content = None if self._frame is None else _content(quads, view)
        if self._frame is not None and content == self._content:
            return self._frame
        self._frame = self._content = None
        frame = project(quads, view)
        if len(frame.quads) > LEAST_GROWTH * len(quads) and not has_animation(quads.pictures):
            self._frame, self._content = frame, content or _content(quads, view)
        return frame


def _content(quads: Quads, view: Viewpoint) -> object:
    extras = None if quads.extras is None else quads.extras.tobytes()
    numbers = quads.records.tobytes(), extras
    return _lens_of(view), numbers, list(quads.pictures), list(quads.styles)
