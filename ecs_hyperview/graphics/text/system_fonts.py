"""This machine's fonts, for characters that a game's own lack. They are drawn, never measured."""

import functools
import os
import re
import sys
from pathlib import Path
from typing import Any

import uharfbuzz as hb

from ecs_hyperview.graphics.text.faces import OutlineFace

_FOLDERS = {
    "win32": ("$WINDIR/Fonts", "$LOCALAPPDATA/Microsoft/Windows/Fonts"),
    "darwin": ("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
    "emscripten": (),
}
_UNIX = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")
FOLDERS = _FOLDERS.get(sys.platform, _UNIX)

_PLAIN_FAMILIES = re.compile("notosans|segoeui|nirmala|leelaw|yugoth|msyh|malgun|sans|gothic|arial")
_OUTLINES = {"glyf", "CFF ", "CFF2", "CBDT", "sbix"}


@functools.cache
def system_faces() -> list[OutlineFace]:
    """Plain upright ones first. Each file is mapped, and only its tables' headers are read."""
    folders = (Path(os.path.expanduser(os.path.expandvars(folder))) for folder in FOLDERS)
    ranked: list[tuple[Any, str, int, OutlineFace]] = []
    for path in (path for folder in folders for path in folder.rglob("*.[oOtT][tT][fFcC]")):
        try:
            font = hb.Face(hb.Blob.from_file_path(path))
        except hb.HarfBuzzError:
            continue
        name = path.stem.lower().replace(" ", "")
        if not _OUTLINES.isdisjoint(font.table_tags) and name != "lastresort":
            face, family = OutlineFace(font), _PLAIN_FAMILIES.search(name)
            weight = abs(face.font.get_style_value(hb.StyleTag.WEIGHT) - 400)
            slanted = bool(face.font.get_style_value(hb.StyleTag.SLANT_ANGLE))
            rank = (slanted, weight > 100, "mono" in name, family.start() if family else 99, weight)
            ranked.append((rank, name, len(ranked), face))
    return [face for *_, face in sorted(ranked)]
