"""Chooses a font for each grapheme cluster, by the fonts' character maps."""

import functools
import unicodedata
from collections.abc import Iterable, Sequence

from ecs_hyperview.graphics.text.faces import Typeface
from ecs_hyperview.graphics.text.segments import is_emoji, script_of
from ecs_hyperview.graphics.text.system_fonts import system_faces

EMOJI_EMS, WIDE_EMS, LETTER_EMS, VOWEL_SIGN_EMS = 1.25, 1.0, 0.62, 0.28
_EMS_BY_SCRIPT = {"ARABIC": 0.53, "HEBREW": 0.56, "TAMIL": 0.9, "MALAYALAM": 0.9}


def covers(face: Typeface, cluster: str) -> bool:
    if face.is_emoji and cluster.isascii():
        return False  # It has digits and a space only for its sequences.
    composed = unicodedata.normalize("NFC", cluster)
    return any(all(_is_unseen(c) or face.has(c) for c in form) for form in (cluster, composed))


def first_with(faces: Sequence[Typeface], cluster: str) -> Typeface | None:
    """An emoji takes a colour font before any other, and anything else takes one last."""
    wanted = is_emoji(cluster)
    ordered: Iterable[Typeface] = faces
    if not cluster.isascii():
        ordered = sorted(faces, key=lambda face: face.is_emoji != wanted)
    return next((face for face in ordered if covers(face, cluster)), None)


@functools.lru_cache(maxsize=8192)
def system_face(cluster: str) -> Typeface | None:
    return first_with(system_faces(), cluster)


def nominal_ems(cluster: str) -> float:
    """The room for a cluster that none of the game's fonts has. It goes by Unicode's data alone."""
    if is_emoji(cluster):
        return EMOJI_EMS
    if unicodedata.east_asian_width(cluster[0]) in "WF":
        return WIDE_EMS
    letter = _EMS_BY_SCRIPT.get(script_of(cluster[0]) or "", LETTER_EMS)
    kinds = list(map(unicodedata.category, cluster))
    if kinds[0][0] == "S":
        return WIDE_EMS
    return letter * sum(kind[0] not in "MC" for kind in kinds) + VOWEL_SIGN_EMS * kinds.count("Mc")


def _is_unseen(char: str) -> bool:
    """Whether it only steers its neighbours, as a joiner or a variation selector does."""
    is_selector = "\ufe00" <= char <= "\ufe0f" or "\U000e0100" <= char <= "\U000e01ef"
    return is_selector or unicodedata.category(char) == "Cf"
