"""What a View shows of the scene: its layers, and icons in place of pictures."""

from collections.abc import Sequence

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.paint import rgb
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.view import Icon, View
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Floats, Ints
from ecs_hyperview.graphics.pictures import WHITE, Drawable
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.sprites import ICON_COLUMNS, ICON_IMAGE, ICON_SIZE, place_icons
from ecs_hyperview.systems.render import Mirror, Poses, Stage

_SPARE_IMAGES = 64
"""When so many more are known than are likely to show, all are numbered afresh."""


def z_ranges(inset: View) -> tuple[tuple[float, float], ...] | None:
    if inset.layers is None:
        return None
    return tuple((it[0], it[1]) if isinstance(it, Sequence) else (it, it) for it in inset.layers)


def is_shown_in(world: World, view: int | None, entity: int) -> bool:
    """Whether an entity's View draws another entity. With None, the camera draws them all."""
    if view is None:
        return True
    inset, z = world.get(view, View), world.get(entity, Gob).z
    if (ranges := z_ranges(inset)) is None or (inset.icons and world.has(entity, Icon)):
        return True
    return any(low <= z <= high for low, high in ranges)


class IconPainter:
    """A filter of the stage, and a world resource. It holds no game state."""

    def __init__(self, world: World) -> None:
        table = world.table(Icon, Gob)
        self._mirror = Mirror(world, table, ICON_COLUMNS, ("size",), ("color", "image"))
        self._images: dict[ImageRef | None, int] = {None: 0}

    def entities(self) -> Ints:
        """Those that have an Icon."""
        self._mirror.update(self._convert)
        return self._mirror.entities

    def __call__(self, world: World, view: Viewpoint, quads: Quads) -> Quads:
        if view.inset is None or not world.get(view.inset, View).icons:
            return quads
        entities, data = self.entities(), self._mirror.data
        poses = world.resource(Stage).gobs.poses(view, entities, data[:, ICON_SIZE] / view.zoom)
        if poses is None:
            return quads
        pictures, aspects = self._pictures(world.resource(Assets), poses)
        pixel = 1 / (view.turn * view.scale)
        records = place_icons(*poses.tables, data, aspects, view.scale, (pixel.real, pixel.imag))
        return Quads.join([quads, Quads.of(records, pictures, (PLAIN,))])

    def _convert(self, rows: Ints) -> None:
        icons = self._mirror.table.columns[0]
        if len(self._images) > 2 * len(icons) + _SPARE_IMAGES:
            self._images, rows = {None: 0}, np.arange(len(icons), dtype=np.int64)
        images = self._images
        self._mirror.data[rows, ICON_IMAGE:] = [
            (images.setdefault(icons[row].image, len(images)), *rgb(icons[row].color))
            for row in rows.tolist()
        ]

    def _pictures(self, assets: Assets, poses: Poses) -> tuple[list[Drawable], Floats]:
        """Each image's picture, and its height over its width. One that is not ready has none."""
        pictures: list[Drawable] = [WHITE] * len(self._images)
        aspects = np.ones(len(pictures))
        if len(pictures) > 1:
            index = self._mirror.data[poses.rows, ICON_IMAGE].astype(np.intp)
            used = np.bincount(index, minlength=len(pictures))
            for image, at in self._images.items():
                if image is not None and used[at] and assets.ready(image):
                    pictures[at] = picture = assets.peek(image)
                    aspects[at] = picture.height / (picture.width or 1)
                elif image is not None:
                    aspects[at] = 0.0
        return pictures, aspects
