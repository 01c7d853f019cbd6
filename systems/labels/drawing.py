"""The quads of Text components. A label is laid out again only when it has been written."""

from collections.abc import Hashable, Iterator
from typing import Any

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rich import TextLike, as_text
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.text import TEXT, Text
from ecs_hyperview.core.world import World
from ecs_hyperview.geometry.arrays import Ints
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.quads.labels import (
    BLOCK_COLUMNS,
    BLOCK_REACH,
    measure_blocks,
    place_blocks,
)
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.letterings import Letterings
from ecs_hyperview.systems.labels.wording import text_version
from ecs_hyperview.systems.render import Mirror, Stage, rows_among


class LabelPainter:
    """A source of the stage."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._mirror = Mirror(world, world.table(Text, Gob), BLOCK_COLUMNS, ())
        self._letterings: list[Any] = []
        self._mirror.items = self._letterings
        self._made = Letterings(world)
        self._asked: dict[int, TextLike] = {}
        """What the function of each label that has one last gave."""
        self._version: Hashable = None
        self._frame = -1

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        mirror = self._mirror
        if not (mirror.table.entities or self._letterings):
            return
        stage = world.resource(Stage)
        if self._frame != stage.frames:
            self._update()
            self._frame = stage.frames
        reaches = mirror.data[:, BLOCK_REACH]
        if stage.replaced:
            reaches = reaches.copy()
            reaches[rows_among(mirror.entities, stage.replaced)[0]] = -1
        if poses := stage.gobs.poses(view, mirror.entities, reaches):
            yield Quads.of(place_blocks(*poses.tables, mirror.data), self._letterings)

    def _update(self) -> None:
        world, mirror, before = self._world, self._mirror, self._asked
        if (version := text_version(world)) != self._version:
            self._version = version
            mirror.changes.renew(mirror.table.columns[0])
        asked = {e: as_text(ask()) for e, ask in world.resource(Bindings).of_kind(Text)}
        news = [] if asked == before else list({e for e, _ in asked.items() ^ before.items()})
        for entity in asked.keys() & news:
            if not TEXT.allows(asked[entity]):
                check(entity, Text(asked[entity]))
        self._asked = asked
        try:
            mirror.update(self._convert)
            if news:
                self._lay_out(rows_among(mirror.entities, news)[0].tolist())
        except BaseException:
            self._version = None
            raise

    def _convert(self, rows: Ints) -> None:
        changes, listed = self._mirror.changes, rows.tolist()
        words_only = changes.mask("text")
        for row, mask in zip(listed, changes.masks.tolist(), strict=True):
            if mask != words_only:
                self._letterings[row] = None
        self._lay_out(listed)

    def _lay_out(self, rows: list[int]) -> None:
        """A row that has a Lettering keeps its style."""
        made, letterings, asked = self._made, self._letterings, self._asked
        entities, texts = self._mirror.table.entities, self._mirror.table.columns[0]
        for row in rows:
            old, text = letterings[row], texts[row]
            style = made.style_of(text) if old is None else old.style
            letterings[row] = made.of(style, asked.get(entities[row], text.text))
        measure_blocks(self._mirror.data, letterings, rows)
