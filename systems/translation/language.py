"""Which language is shown. It is the player's choice, and no part of a game's state."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.text import read_bytes
from ecs_hyperview.components.rich import Translatable
from ecs_hyperview.core.stack import find_stack
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError, MissingFileError
from ecs_hyperview.systems.translation.catalog import MessageCatalog, read_catalog

FOLDER = "locale"
MAX_BYTES = 16 * 2**20
LANGUAGE_NAME = "The name of this language"
"""The entry by which a file tells the options screen what to call it."""
RIGHT_TO_LEFT = frozenset(("ar", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "ug", "ur", "yi"))


@dataclass(frozen=True, slots=True)
class Language:
    """A resource of every scene of a stack, once `set_language` has been called."""

    __transient__ = True

    code: str = ""
    """The name of its file, such as "pt_BR". Empty for the language that the game is written in."""
    catalog: MessageCatalog | None = None

    @property
    def right_to_left(self) -> bool:
        return _folded(self.code).partition("_")[0] in RIGHT_TO_LEFT

    def template(self, text: Translatable) -> str:
        """Its translation with the places still open, or else the original."""
        if self.catalog and (forms := self.catalog.forms.get(text.text)):
            with suppress(IndexError, ZeroDivisionError):
                form = 0 if text.plural is None else self.catalog.plural(text.count)
                return (forms[form] if form >= 0 else "") or text.original
        return text.original


ORIGINAL = Language()


class OriginalLayout:
    """While a world has this resource, its menus keep the places that the original words give them.

    A click then does the same in every language. Longer words are drawn smaller.
    """

    __transient__ = True


def language_of(world: World) -> Language:
    """The one that is shown."""
    return world.find_resource(Language) or ORIGINAL


def set_language(world: World, language: str | None) -> None:
    """Shows every `tr` in the language of `locale/LANGUAGE.po`, in all scenes of the stack.

    None goes back to the original texts, and so does "en" if there is no such file.
    """
    files = language_files(world)
    if code := language and find_language(language, files):
        chosen = Language(code, _read(files[code]))
    elif not language or _folded(language).partition("_")[0] == "en":
        chosen = ORIGINAL
    else:
        raise MissingFileError(
            f"there is no {FOLDER}/{language}.po among the assets (found: "
            f"{', '.join(files) or 'none'}); `hyperview translate GAME {language}` writes one"
        )
    (find_stack(world) or world).add_resource(chosen)
    world.add_resource(chosen)


def language_files(world: World) -> dict[str, Path]:
    """The `.po` files among the assets of this scene and of the others on its stack, by code."""
    found: dict[str, Path] = {}
    for scene in (world, *(find_stack(world) or ())):
        for folder in (scene.find_resource(Assets) or Assets()).folders:
            for path in Path(folder, FOLDER).glob("[!.]*.po"):
                found.setdefault(path.stem, path)
    return dict(sorted(found.items()))


def find_language(wanted: str, files: dict[str, Path]) -> str | None:
    """The nearest of these codes: "de-AT" finds "de_AT", or else "de", or else "de_DE"."""
    parts, codes = _folded(wanted).split("_"), {_folded(code): code for code in files}
    exact = (codes.get("_".join(parts[:count])) for count in range(len(parts), 0, -1))
    related = (code for folded, code in codes.items() if folded.split("_")[0] == parts[0])
    return next(filter(None, (*exact, *related)), None)


def language_names(world: World) -> dict[str, str]:
    """What each language that has a file calls itself, by its code."""
    names = {}
    for code, path in language_files(world).items():
        names[code] = code
        with suppress(BadFileError):  # Choosing it says what is wrong.
            names[code] = _read(path).forms.get(LANGUAGE_NAME, ("",))[0] or code
    return names


def _read(path: Path) -> MessageCatalog:
    return read_catalog(read_bytes(path, "translation", MAX_BYTES), f"translation {str(path)!r}")


def _folded(code: str) -> str:
    return code.partition(".")[0].replace("-", "_").lower()
