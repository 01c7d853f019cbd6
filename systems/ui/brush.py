"""Collects one menu's quads, each on whole pixels and cut to what its containers let show."""

import math
from typing import Any

import numpy as np

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.theme import Skin
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.pictures import WHITE, Bitmap
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.text.layout import Ink, stacked
from ecs_hyperview.graphics.text.shaping import packed
from ecs_hyperview.kernel.glyphs.runs import Lettering, ShapedLine
from ecs_hyperview.systems.render import FrameCache
from ecs_hyperview.systems.ui import skins
from ecs_hyperview.systems.ui.layout import ALIGNMENTS, mirror
from ecs_hyperview.systems.ui.look import MenuLook, Rgba
from ecs_hyperview.systems.ui.tree import Rect

DrawCommand = tuple[Any, tuple[float, ...]]
"""A picture, with its edges in the target, its tint and its opacity."""

_UNTINTED = (255, 255, 255, 255)


class Brush:
    """Takes HUD coordinates. `scale` is the target's pixels to one of those."""

    def __init__(self, world: World, look: MenuLook, scale: float, cache: FrameCache) -> None:
        self.world, self.look, self._scale, self._cache = world, look, scale, cache
        self.clip = Rect(0, 0, *look.screen)
        self.opacity = 1.0
        self.mirror: Rect | None = None
        """Within this, all is placed from right to left. No picture or text is flipped."""
        self._commands: list[DrawCommand] = []

    def solid(self, area: Rect, color: Rgba) -> None:
        self._put(WHITE, self._snapped(self._placed(area)), color)

    def skin(self, skin: Skin, area: Rect) -> None:
        target, scale = self._snapped(self._placed(area)), self._scale
        width, height = int(target.width), int(target.height)
        if width > 0 and height > 0:
            margin = skins.reach(skin, scale)
            bitmap = self._cache.get((skin, width, height), self._paint_skin, skin, width, height)
            self._put(bitmap, target.inset(-margin, -margin))

    def picture(self, image: ImageRef, area: Rect) -> None:
        """As large as fits, in the middle."""
        picture = self.world.resource(Assets).get(image)
        fit = min(area.width / picture.width, area.height / picture.height)
        spare = (area.width - picture.width * fit) / 2, (area.height - picture.height * fit) / 2
        self._put(picture, self._snapped(self._placed(area).inset(*spare)))

    def chevron(self, x: float, y: float, quarter_turns: int, color: Rgba) -> None:
        if self.mirror:
            x, quarter_turns = self._placed(Rect(x, y, x, y)).x, (2 - quarter_turns) % 4
        side = max(round(self.look.em * 0.8 * self._scale), 3)
        key = (side, quarter_turns, color)
        bitmap = self._cache.get(key, lambda: Bitmap(skins.chevron(*key)))
        left, top = (round(middle * self._scale - side / 2) for middle in (x, y))
        self._put(bitmap, Rect(left, top, left + side, top + side))

    def words(
        self,
        words: TextLike,
        area: Rect,
        color: Rgba,
        align: str = "left",
        size: float | None = None,
    ) -> None:
        """One line in the middle of the area's height, shortened to fit."""
        self.line(self.look.shortened(words, area.width, size or self.look.em), area, color, align)

    def lines(
        self, lines: list[ShapedLine], area: Rect, color: Rgba, align: str, typed: float = math.inf
    ) -> None:
        """From the top of the area, as many as fit. Only the first `typed` characters show."""
        top = area.top
        for line in lines:
            row = area._replace(top=top, bottom=top + self.look.line_height(line.size))
            if typed <= 0 or (top > area.top and row.y > area.bottom):
                break
            self.line(line, row, color, align, typed)
            top, typed = row.bottom, typed - len(line.text)

    def line(
        self,
        line: ShapedLine,
        area: Rect,
        color: Rgba,
        align: str = "left",
        typed: float = math.inf,
    ) -> None:
        """In the middle of the area's height."""
        share, scale, area = ALIGNMENTS[align], self._scale, self._placed(area)
        share = 1 - share if self.mirror else share
        text = Lettering(stacked([line], self.look.setter(line.size)), Ink(share, packed(color)))
        x = round((area.left + (area.width - text.width) * share) * scale)
        y = round((area.y - text.height / 2) * scale)
        target = Rect(x, y, x + text.width * scale, y + text.height * scale)
        target, clip = target.inset(*[-text.margin * scale] * 2), self._snapped(self.clip)
        if (shown := target.within(clip)).width <= 0 or shown.height <= 0:
            return
        if shown != target:
            left, top, right, bottom = (edge / scale for edge in clip)
            text.clip = left - x / scale, top - y / scale, right - x / scale, bottom - y / scale
        text.typed = typed
        self._commands.append((text, (*target, *_UNTINTED, self.opacity)))

    def take(self) -> list[DrawCommand]:
        """What has been drawn since the last call."""
        commands, self._commands = self._commands, []
        return commands

    def quads(self, commands: list[DrawCommand], z: float, entity: int) -> Quads:
        places: dict[Any, int] = {}
        index = [places.setdefault(picture, len(places)) for picture, _ in commands]
        rows = np.array([numbers for _, numbers in commands], np.float64).reshape(-1, 9)
        corner, size = rows[:, :2] / self._scale, (rows[:, 2:4] - rows[:, :2]) / self._scale
        return Quads.build(
            list(places),
            index,
            corner,
            size * (1, 0),
            size * (0, 1),
            z=z,
            entity=entity,
            tint=rows[:, 4:8],
            opacity=rows[:, 8],
            smooth=self.look.theme.smooth,
            hud=True,
        )

    def _paint_skin(self, skin: Skin, width: int, height: int) -> Bitmap:
        if skin.image is None:
            return Bitmap(skins.rounded(skin, width, height, self._scale))
        picture: Picture = self.world.resource(Assets).get(skin.image)
        return Bitmap(skins.pictured(skin, picture, width, height, self._scale))

    def _placed(self, area: Rect) -> Rect:
        return mirror(area, self.mirror) if self.mirror else area

    def _snapped(self, area: Rect) -> Rect:
        return Rect(*(round(edge * self._scale) for edge in area))

    def _put(self, picture: Any, target: Rect, tint: Rgba = _UNTINTED) -> None:
        shown = target.within(self._snapped(self.clip))
        if shown.width <= 0 or shown.height <= 0:
            return
        if shown != target and picture is not WHITE:
            down, across = picture.pixels.shape[:2]
            left, right = (round((x - target.left) / target.width * across) for x in shown[::2])
            top, bottom = (round((y - target.top) / target.height * down) for y in shown[1::2])
            left, top = min(left, across - 1), min(top, down - 1)
            part = picture.pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
            key = (picture, left, top, right, bottom)
            picture = self._cache.get(key, lambda: Bitmap(np.ascontiguousarray(part)))
        self._commands.append((picture, (*shown, *tint, self.opacity)))
