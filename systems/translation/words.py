"""The framework's own English, which a game's `.po` files translate."""

from collections.abc import Mapping

from ecs_hyperview.components.rich import TextLike, verbatim

FRAMEWORK_WORDS = (
    *("Options", "Volume", "Music", "Effects", "Full screen", "Language", "Controls", "Player"),
    *("Reset controls", "Back", "Press a key or button", "Also", "Options cannot be kept"),
    *("Save", "Load", "Slot", "Empty", "Replace this save?", "Replace", "Cancel"),
    *("The game could not be saved", "The game could not be loaded"),
    *("The translation could not be read", "Shift", "Space", "Erase", "Done"),
    *("Online", "Host a game", "Join", "Invitation", "Paste it here", "Copy the invitation"),
    *("Connecting", "{here} of {players} players are here", "Waiting for the other players"),
    *("You are player {n}", "You are watching", "Player {n} has left", "Player {n} is back"),
    *("Catching up", "Quit"),
)
"""What `hyperview translate` lists, besides the names of keys and actions."""


def said(replacements: Mapping[str, TextLike], english: TextLike) -> TextLike:
    """What a screen's `words` give for it, or else its translation."""
    if not isinstance(english, str):
        return english
    return replacements[english] if english in replacements else verbatim(english)
