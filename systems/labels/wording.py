"""The one way from a text-like value to what is shown."""

from collections.abc import Hashable, Iterator

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.markup import UNSTYLED, SpanStyle, StyledText
from ecs_hyperview.components.rich import Phrase, Rich, TextLike, Translatable, filled
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.translation import Language, language_of


def shown(world: World, text: TextLike, language: Language | None = None) -> str:
    """What a string or a Phrase shows now. If any of it has a style, that is a StyledText."""
    if not isinstance(text, Phrase):
        return text
    words, styles = "", list[SpanStyle]()
    for piece, style in _pieces(language or language_of(world), text, UNSTYLED):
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
    return assets, assets.version, language_of(world)


def _pieces(
    language: Language, text: TextLike, outer: SpanStyle
) -> Iterator[tuple[str, SpanStyle]]:
    if not isinstance(text, Rich | Translatable):
        yield str(text), outer
        return
    template, values = text.template if isinstance(text, Rich) else text, dict(text.values)
    tags = isinstance(text, Rich)
    if isinstance(template, Translatable):
        # Brackets that a translator adds to a text without tags are only brackets.
        tags, values = tags and "[" in template.original, dict(template.values) | values
        template = language.template(template)
    for piece, style in filled(str(template), values, tags):
        yield from _pieces(language, piece, style.inside(outer))
