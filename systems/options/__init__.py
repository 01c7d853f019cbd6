"""What is kept in the player's folder: their options and their save slots."""

from ecs_hyperview.systems.options.options import (
    FILE_NAME,
    FULLSCREEN,
    LANGUAGE,
    MASK,
    VOLUMES,
    Options,
    lend_options,
    load_options,
    options_of,
    without_typed_text,
)
from ecs_hyperview.systems.options.peeking import SaveInfo, peek
from ecs_hyperview.systems.options.player_files import FOLDER_VARIABLE, player_folder
from ecs_hyperview.systems.options.slots import SaveSlots, SlotInfo

__all__ = [
    "FILE_NAME",
    "FOLDER_VARIABLE",
    "FULLSCREEN",
    "LANGUAGE",
    "MASK",
    "VOLUMES",
    "Options",
    "SaveInfo",
    "SaveSlots",
    "SlotInfo",
    "lend_options",
    "load_options",
    "options_of",
    "peek",
    "player_folder",
    "without_typed_text",
]
