"""The one way from a text-like value to what is shown."""

from collections.abc import Hashable, Iterator

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.markup import UNSTYLED, SpanStyle, StyledText
from ecs_hyperview.components.rich import Phrase, Rich, TextLike, filled
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.core.world import World


def shown(world: World, text: TextLike) -> str:
    """What a string or a Phrase shows now. If any of it has a style, that is a StyledText."""
    if not isinstance(text, Phrase):
        return text
    words, styles = "", list[SpanStyle]()
    for piece, style in _pieces(world, text, UNSTYLED):
        if style.image is not None:
            style = style._replace(image=world.resource(Assets).get(style.image))
        words += piece
        styles += [style] * len(piece)
    if styles.count(UNSTYLED) == len(styles):
        return words[:MAX_CHARACTERS]
    return StyledText(words, tuple(styles))[:MAX_CHARACTERS]


def text_version(world: World) -> Hashable:
    """Changes whenever the same text may show otherwise, as when a font is reloaded."""
    assets = world.resource(Assets)
    return assets, assets.version


def _pieces(world: World, text: TextLike, outer: SpanStyle) -> Iterator[tuple[str, SpanStyle]]:
    if isinstance(text, Rich):
        for piece, style in filled(text.template, dict(text.values)):
            yield from _pieces(world, piece, style.inside(outer))
    else:
        yield str(text), outer
