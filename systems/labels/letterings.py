"""Lays words out in a style, and keeps the short texts, which come again and again."""

from collections.abc import Hashable
from typing import Any

from ecs_hyperview.components.records import check_record
from ecs_hyperview.components.rich import TextLike
from ecs_hyperview.components.text import MAX_CHARACTERS, Text
from ecs_hyperview.core.world import World
from ecs_hyperview.graphics.text.layout import lay_out
from ecs_hyperview.graphics.text.shaping import Typesetter
from ecs_hyperview.kernel.glyphs.runs import Lettering
from ecs_hyperview.systems.labels.text import ink_of, typesetter_of
from ecs_hyperview.systems.labels.wording import shown, text_version

SHORT = 12
"""Characters, such as a damage number has."""
MAX_KEPT = 4096
MAX_STYLES = 256


class LabelStyle:
    """All of a Text but its words. Those that are alike share one."""

    __slots__ = ("ink", "setter", "wrap")

    def __init__(self, setter: Typesetter, wrap: float | None, ink: Any) -> None:
        self.setter, self.wrap, self.ink = setter, wrap, ink


class Letterings:
    """It holds no game state."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._made: dict[tuple[LabelStyle, str], Lettering] = {}
        self._styles: dict[Hashable, LabelStyle] = {}
        """By what they hold, and by the keywords that gave them."""

    def of(self, style: LabelStyle, words: TextLike) -> Lettering:
        """Its `style` is this one."""
        if type(words) is not str:
            words = shown(self._world, words)
        lettering = self._made.get((style, words))
        if lettering is None:
            lettering = Lettering(lay_out(words, style.setter, style.wrap), style.ink)
            lettering.style = style
            if len(words) <= SHORT:
                if len(self._made) >= MAX_KEPT:
                    self._made.clear()
                self._made[style, words] = lettering
        return lettering

    def style_of(self, text: Text) -> LabelStyle:
        key = typesetter_of(self._world, text.font, text.size), text.wrap, ink_of(text)
        return self._styles.get(key) or self._keep(key, LabelStyle(*key))

    def checked_style(self, words: TextLike, fields: dict[str, Any]) -> LabelStyle:
        """That of `Text(words, **fields)`. Raises for a bad field, or a file that is missing."""
        key: Hashable = None
        if type(words) is str and len(words) <= MAX_CHARACTERS:
            version = text_version(self._world) if "font" in fields else None
            key = version, *fields.items(), *map(type, fields.values())
            try:
                return self._styles[key]
            except KeyError:
                pass
            except TypeError:
                key = None
        check_record(text := Text(words, **fields))
        shown(self._world, words)
        return self.style_of(text) if key is None else self._keep(key, self.style_of(text))

    def _keep(self, key: Hashable, style: LabelStyle) -> LabelStyle:
        if len(self._styles) >= MAX_STYLES:
            self._styles.clear()
        self._styles[key] = style
        return style
