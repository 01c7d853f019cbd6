"""Grapheme clusters (Unicode's annex 29) and line break opportunities (its annex 14).

Each character is given a class, as a letter, so that the rules are patterns over those letters.
"""

import functools
import re
import unicodedata

_BY_CHARACTER = {
    char: kind
    for kind, chars in {
        "s": " ",
        "z": "\u200b",  # A break with no width.
        "g": "\xa0\u2007\u202f\u2011\u2060\ufeff\u0f0c",  # Glue.
        "o": "¡¿",  # Opening.
        "p": ")]",
        "c": "、。\uff0c\uff0e\uff61\uff64",  # Closing.
        "x": "!?\uff01\uff1f؟؛\u06d4",
        "i": ",.:;،",  # Within a number, or after a word.
        "y": "/",
        "q": "\"'",
        "h": "-",
        "b": "\xad\u2010\u2012\u2013|\u05be।॥\u0f0b\u3000\u1361",  # Break after.
        "d": "\N{EM DASH}",
        "t": "…‥々〻ゝゞヽヾ・ー〜\uff1a\uff1b‼⁉ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ",
        "r": "+\\±№\u2212",  # Before a number.
        "f": "%¢°‰\u2032\u2033℃℉\uff05",  # After one.
        "m": "\u200c\u0e33\u0eb3\uff9e\uff9f",  # Part of the character before.
        "w": "\u200d",  # The joiner.
        "v": "\u094d\u09cd\u0acd\u0b4d\u0c4d\u0d4d",  # Viramas, which make conjuncts.
        "l": "เแโใไເແໂໃໄ",  # Thai and Lao vowels that lead their consonant.
        "u": "ะาๆະາໆ",  # And those that trail it.
    }.items()
    for char in chars
}
_BY_RANGE = (
    (0x1F3FB, 0x1F3FF, "m"),  # Skin tones.
    (0xE0020, 0xE007F, "m"),  # The tags of a flag.
    (0x1160, 0x11FF, "m"),  # Hangul vowels and finals.
    (0x1F1E6, 0x1F1FF, "1"),  # Half of a flag.
    (0x1F000, 0x1FAFF, "e"),  # Emoji.
    (0x2600, 0x27BF, "e"),
    (0x2B05, 0x2B55, "e"),
    (0x2194, 0x2195, "e"),
    (0xFFFC, 0xFFFC, "e"),  # An icon.
)
_BY_CATEGORY = {"Mn": "m", "Mc": "m", "Me": "m", "Nd": "n", "Sc": "r", "Zs": "b"}
_BY_CATEGORY |= {"Ps": "o", "Pe": "c", "Pi": "q", "Pf": "q"}
_CONSONANTS = re.compile("[क-हক-হક-હକ-ହక-హക-ഺ]")


class _Classes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        ranged = (kind for first, last, kind in _BY_RANGE if first <= code <= last)
        kind = _BY_CHARACTER.get(char) or next(ranged, None)
        kind = kind or _BY_CATEGORY.get(unicodedata.category(char), "a")
        if unicodedata.east_asian_width(char) in "WFH" and kind in "ano":
            kind = "k" if kind == "o" else "j"  # A wide bracket; an ideograph.
        self[code] = "2" if _CONSONANTS.match(char) else kind
        return self[code]


_CLASSES = _Classes()
_CLUSTER = re.compile("(?:11|e(?:m*we)+|2(?:[mw]*v[mwv]*2)+|[^mwv](?=[mwv])|^[mwv])[mwv]*")
"""Those of more than one character."""
_ALIKE = str.maketrans("mwv2lue1", "aaaaaajj")
_BREAK = re.compile(
    """
    (?<=[sSzZ]) (?=[anokqhbdtjrfg])
    | (?<=[jJxXtTcC]) (?=[anokdjrf])
    | (?<=[bB]) (?=[anokdjrfg])
    | (?<=[^s][hH]) (?=[aokdjrfg])
    | (?<=[dD]) (?=[anokjrf])
    | (?<=[yY]) (?=[aokdjrf])
    | (?<=[pPiI]) (?=[okdj])
    | (?<=[aAnNfF]) (?=[kdj])
    """,
    re.VERBOSE,
)
"""By the classes before and after. A capital continues a cluster, so nothing breaks before it."""


def cluster_edges(text: str) -> list[int]:
    """Where each grapheme cluster starts, and where the last ends."""
    inner: set[int] = set()
    if not text.isascii():
        for found in _CLUSTER.finditer(text.translate(_CLASSES)):
            inner.update(range(found.start() + 1, found.end()))
    return [at for at in range(len(text) + 1) if at not in inner]


def forced_breaks(text: str) -> list[int]:
    """Where a word that has no room may be cut, and the end. Thai has no spaces between words."""
    kinds = text.translate(_CLASSES)
    inner = cluster_edges(text)[1:-1]
    return [*(at for at in inner if kinds[at] != "u" and kinds[at - 1] != "l"), len(text)]


def line_breaks(text: str) -> list[int]:
    """Where a line may end, the end of the text included."""
    kinds = text.translate(_CLASSES)
    if not text.isascii():
        kinds = _CLUSTER.sub(_continued, kinds).translate(_ALIKE)
    if "o" in kinds or "k" in kinds:
        kinds = re.sub("[ok]s+", _continued, kinds)
    return [*(found.start() for found in _BREAK.finditer(kinds)), len(text)]


def _continued(found: re.Match[str]) -> str:
    first = found[0][0].translate(_ALIKE)
    return first + first.upper() * (len(found[0]) - 1)


def is_emoji(cluster: str) -> bool:
    """Whether it is best drawn in colour."""
    is_wide = _CLASSES[ord(cluster[0])] == "e" and unicodedata.east_asian_width(cluster[0]) == "W"
    asked = "\ufe0f" in cluster or "\U0001f1e6" <= max(cluster) < "\U0001fb00"
    return "\ufe0e" not in cluster and (is_wide or asked)


@functools.lru_cache(maxsize=4096)
def script_of(char: str) -> str | None:
    """The first word of a letter's name, such as ARABIC. None for what any script may use."""
    if unicodedata.category(char) not in ("Lu", "Ll", "Lo"):
        return None
    return unicodedata.name(char, "?").split()[0]
