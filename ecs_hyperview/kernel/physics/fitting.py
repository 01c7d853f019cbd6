"""How an entity's shape lies on its Gob."""

from collections.abc import Callable
from typing import Any, final

from ecs_hyperview.kernel.common.native import cclass, cfunc


@final
@cclass
class Fitter:
    """Does the arithmetic, and asks `outlines` for the pictures and shapes."""

    sources: dict[Any, Any]
    shape: Any
    """That of the latest `fit_of`."""
    memo: dict[Any, Any] | None
    """While the entities of one batch are fitted, the answers of `outlines` so far."""
    _outlines: Any
    _picture_of: Callable[[Any], Any]
    _gob: object
    _outline: object
    _perspective: object
    _animation: object
    _box: object
    _circle: object

    def __init__(
        self, outlines: Any, picture_of: Callable[[Any], Any], kinds: Any, box: Any, circle: Any
    ) -> None:
        """`kinds` are the classes Gob, Outline, Perspective and Animation."""
        self._gob, self._outline, self._perspective, self._animation = kinds
        self._outlines, self._picture_of, self._box, self._circle = (
            outlines,
            picture_of,
            box,
            circle,
        )
        self.sources, self.shape, self.memo = outlines.sources, None, None

    def size(self, parts: Any) -> tuple[float, float, float, float]:
        """Width and height in the scene, then those of one image pixel."""
        return self._size(parts, parts[self._gob])

    def fit(self, parts: Any) -> tuple[Any, ...]:
        """The shape, and then its left, top, across and down."""
        left, top, across, down = self.fit_of(parts)
        shape, self.shape = self.shape, None
        return shape, left, top, across, down

    @cfunc
    def fit_of(self, parts: Any) -> tuple[float, float, float, float]:
        for kind in self.sources:
            if kind in parts:
                self.shape = self.sources[kind](parts[kind])
                if self.shape is not None:
                    return 0.0, 0.0, 1.0, 1.0
        gob, outline = parts[self._gob], parts.get(self._outline)
        width, height, across, down = self._size(parts, gob)
        self.shape = self._box if outline is None else self._shape(parts, gob, outline)
        if self.shape is self._box:
            across, down = width, height
        anchor = gob.anchor
        left, top = -float(anchor[0]) * width, -float(anchor[1]) * height
        if self.shape is self._circle:
            radius = float(outline.radius)
            return left + width / 2, top + height / 2, across * radius, down * radius
        if gob.flip_x:
            left, across = left + width, -across
        if gob.flip_y:
            top, down = top + height, -down
        return left, top, across, down

    @cfunc
    def _size(self, parts: Any, gob: Any) -> tuple[float, float, float, float]:
        scale, image, given_x, given_y = float(gob.scale), gob.image, gob.width, gob.height
        if self._perspective in parts:
            scale *= float(self._outlines.depth_scale(parts))
        if image is None:
            return float(given_x or 0) * scale, float(given_y or 0) * scale, scale, scale
        picture = self._picture(image)
        natural_x, natural_y = float(picture.width), float(picture.height)
        width = (natural_x if given_x is None else float(given_x)) * scale
        height = (natural_y if given_y is None else float(given_y)) * scale
        return width, height, width / (natural_x or 1.0), height / (natural_y or 1.0)

    @cfunc
    def _picture(self, image: Any) -> Any:
        if self.memo is None:
            return self._picture_of(image)
        key: object = id(image)
        picture = self.memo.get(key)
        if picture is None:
            picture = self.memo[key] = self._picture_of(image)
        return picture

    @cfunc
    def _shape(self, parts: Any, gob: Any, outline: Any) -> Any:
        points = outline.points
        if points is None and outline.radius is not None:
            return self._circle
        if self.memo is None:
            return self._outlines.shape(parts)
        key: object = id(points)
        if points is None:
            picture = None if gob.image is None else self._picture(gob.image)
            limits = outline.alpha_min, outline.epsilon, outline.max_points
            flags = bool(outline.trace), bool(outline.all_pieces), bool(outline.per_frame)
            key = picture, limits, flags, self._animation in parts
        shape = self.memo.get(key)
        if shape is None:
            shape = self.memo[key] = self._outlines.shape(parts)
        return shape
