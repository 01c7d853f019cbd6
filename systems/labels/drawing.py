"""The quads of Text components. A label is laid out again only when it has been written."""

import weakref
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.rich import TextLike, as_text
from ecs_hyperview.components.rules import check
from ecs_hyperview.components.text import Text
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.graphics.text.layout import Ink, lay_out
from ecs_hyperview.graphics.text.shaping import Typesetter
from ecs_hyperview.graphics.view import Viewpoint
from ecs_hyperview.kernel.glyphs.placing import REACH, block_table, place_letterings
from ecs_hyperview.kernel.glyphs.runs import Lettering
from ecs_hyperview.systems.labels.bindings import Bindings
from ecs_hyperview.systems.labels.text import ink_of, typesetter_of
from ecs_hyperview.systems.labels.wording import shown, text_version
from ecs_hyperview.systems.render import Stage, rows_among

SHORT = 12
"""Characters. Such texts, as damage numbers are, come again and again."""
MAX_KEPT = 4096


@dataclass(frozen=True, eq=False)
class _LabelStyle:
    """All of a Text but its words. Labels that are alike share one."""

    setter: Typesetter
    wrap: float | None
    ink: Ink


class _Letterings(dict[tuple[_LabelStyle, str], Lettering]):
    """Makes the Lettering of any words in a style, and keeps the short ones."""

    def __missing__(self, key: tuple[_LabelStyle, str]) -> Lettering:
        style, words = key
        lettering = Lettering(lay_out(words, style.setter, style.wrap), style.ink)
        if len(words) <= SHORT:
            if len(self) >= MAX_KEPT:
                self.clear()
            self[key] = lettering
        return lettering


class LabelPainter:
    """A source of the stage."""

    def __init__(self, world: World) -> None:
        self._table, self._changes = world.table(Text, Gob), world.changes(Text)
        self._words_only = self._changes.mask("text")
        self._styles: dict[int, _LabelStyle] = {}
        self._made = _Letterings()
        self._shared = weakref.WeakValueDictionary[Hashable, _LabelStyle]()
        self._letterings: dict[int, Lettering] = {}
        self._asked: dict[int, TextLike] = {}
        """What the function of each label that has one last gave."""
        self._version: Hashable = None
        self._table_version = -1
        # A row for each of the table's.
        self._entities, self._blocks = np.empty(0, np.int64), block_table([])
        self._rows: list[Lettering] = []

    def __call__(self, world: World, view: Viewpoint) -> Iterator[Quads]:
        if not (self._table.entities or self._letterings):
            return
        self._update(world)
        stage = world.resource(Stage)
        poses = stage.gobs.poses(view, self._entities, self._blocks[:, REACH])
        if poses is None:
            return
        turn = np.cos(poses.angle), np.sin(poses.angle)
        places = (poses.x, poses.y, *turn, poses.scale, *poses.anchor.T, poses.width, poses.height)
        index = poses.rows.astype(np.int64)
        origin, across, down = place_letterings(self._blocks, index, np.array(places))
        quads = replace(
            poses.quads, pictures=self._rows, index=index, origin=origin, across=across, down=down
        )
        if stage.replaced:
            quads.color[rows_among(np.array(stage.replaced, np.int64), quads.entity)[1]] = 0
        yield quads

    def _update(self, world: World) -> None:
        changed, table = self._changes.take(), self._table
        if (version := text_version(world)) != self._version:
            self._version, self._table_version = version, -1
            changed = dict.fromkeys([*self._letterings, *changed], -1)
        try:
            changed = changed | self._ask(world, changed)
            self._lay_out(world, changed)
        except BaseException:
            self._changes.rescind()
            self._version = None
            raise
        if is_reshaped := table.version != self._table_version:
            self._table_version, self._entities = table.version, np.array(table.entities, np.int64)
        if is_reshaped or changed:
            self._rows = list(map(self._letterings.__getitem__, table.entities))
            self._blocks = block_table(self._rows)

    def _ask(self, world: World, changed: dict[int, int]) -> dict[int, int]:
        """Calls the labels' functions. Returns the other changes that this has shown."""
        before = self._asked
        self._asked = {e: as_text(ask()) for e, ask in world.resource(Bindings).of_kind(Text)}
        if self._asked == before:
            return {}
        news = {entity for entity, _ in self._asked.items() ^ before.items()} - changed.keys()
        for entity in news & self._asked.keys():
            check(entity, replace(world.get(entity, Text), text=self._asked[entity]))
        return dict.fromkeys(news, self._words_only)

    def _lay_out(self, world: World, changed: dict[int, int]) -> None:
        styles, letterings, asked = self._styles, self._letterings, self._asked
        for entity, mask in changed.items():
            if (text := world.find(entity, Text)) is None:
                letterings.pop(entity, None)
                styles.pop(entity, None)
                continue
            if mask != self._words_only or entity not in styles:
                key = typesetter_of(world, text.font, text.size), text.wrap, ink_of(text)
                styles[entity] = self._shared.setdefault(key, _LabelStyle(*key))
            letterings[entity] = self._made[
                styles[entity], shown(world, asked.get(entity, text.text))
            ]
