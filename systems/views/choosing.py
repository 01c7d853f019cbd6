"""What a View shows of the scene: its layers, and icons in place of pictures."""

from collections.abc import Sequence

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.paint import rgb
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.view import Icon, View
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.pictures import WHITE, Drawable
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.styles import PLAIN
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.systems.render import Mirror, Stage

SIZE, IMAGE, COLOR = range(3)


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
        self._mirror = Mirror(world, table, COLOR + 3, ("size",), ("color", "image"))
        self._images: dict[ImageRef | None, int] = {None: 0}

    def entities(self) -> Ints:
        """Those that have an Icon."""
        self._mirror.update(self._convert)
        return self._mirror.entities

    def __call__(self, world: World, view: Viewpoint, quads: Quads) -> Quads:
        if view.inset is None:
            return quads
        if view.layers is not None and not (kept := view.shows(quads.z)).all():
            quads = quads.take(np.flatnonzero(kept))
        if not world.get(view.inset, View).icons:
            return quads
        entities, data = self.entities(), self._mirror.data
        poses = world.resource(Stage).gobs.poses(view, entities, data[:, SIZE] / view.zoom)
        if poses is None:
            return quads
        data = data.take(poses.rows, axis=0)
        index = data[:, IMAGE].astype(np.int64)
        pictures, aspects = self._pictures(world.resource(Assets), index)
        # As complex numbers. A whole number of the target's pixels, so that all look alike.
        across = np.maximum(np.rint(data[:, SIZE] * view.scale), 1) / (view.turn * view.scale)
        down = across * (1j * np.array(aspects))[index]
        origin = poses.x + 1j * poses.y - 0.5 * (across + down)
        color = np.full((len(index), 4), 255, np.uint8)
        color[:, :3] = data[:, COLOR:]
        color *= poses.visible[:, None]
        corner, right, below = (it.view(float).reshape(-1, 2) for it in (origin, across, down))
        like = poses.quads
        icons = Quads(
            pictures, index, corner, right, below, color, like.smooth, like.hud, like.z, like.entity
        )
        if icons.hud.any():
            icons = icons.take(np.flatnonzero(~icons.hud))
        return Quads.join([quads, icons.styled(PLAIN)])

    def _convert(self, rows: Ints) -> None:
        icons, images = self._mirror.table.columns[0], self._images
        self._mirror.data[rows, IMAGE:] = [
            (images.setdefault(icons[row].image, len(images)), *rgb(icons[row].color))
            for row in rows.tolist()
        ]

    def _pictures(self, assets: Assets, index: Ints) -> tuple[list[Drawable], list[float]]:
        """Each image's picture, and its height over its width. One that is not ready has none."""
        pictures: list[Drawable] = [WHITE] * len(self._images)
        aspects, used = [1.0] * len(pictures), np.bincount(index, minlength=len(pictures))
        for image, at in self._images.items():
            if image is not None and used[at] and assets.ready(image):
                pictures[at] = picture = assets.peek(image)
                aspects[at] = picture.height / (picture.width or 1)
            elif image is not None:
                aspects[at] = 0.0
        return pictures, aspects
