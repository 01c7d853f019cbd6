"""The player's language, and the translations that gettext's `.po` files hold."""

from ecs_hyperview.systems.translation.catalog import parse_po
from ecs_hyperview.systems.translation.language import (
    LANGUAGE_NAME,
    ORIGINAL,
    Language,
    OriginalLayout,
    find_language,
    language_files,
    language_names,
    language_of,
    set_language,
)
from ecs_hyperview.systems.translation.words import FRAMEWORK_WORDS, said

__all__ = [
    "FRAMEWORK_WORDS",
    "LANGUAGE_NAME",
    "ORIGINAL",
    "Language",
    "OriginalLayout",
    "find_language",
    "language_files",
    "language_names",
    "language_of",
    "parse_po",
    "said",
    "set_language",
]
