"""Which way each character runs, by Unicode's annex 9. An odd level runs from right to left."""

import unicodedata
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

_T = TypeVar("_T")

_RIGHT_TO_LEFT = frozenset(("R", "AL", "RLE", "RLO", "RLI"))
_UPWARD = frozenset(("L", "EN", "AN", "LRE", "LRO", "RLE", "RLO", "LRI", "RLI", "FSI"))
_ISOLATES = ("LRI", "RLI", "FSI")
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_MOST_OPEN = 63
"""The annex's limit on brackets that are open at once. It serves for isolates too."""
_NEUTRAL = "\N{OBJECT REPLACEMENT CHARACTER}"


def base_level(paragraph: str) -> int:
    """That of its first letter which is outside any isolate."""
    depth = 0
    for kind in () if paragraph.isascii() else map(unicodedata.bidirectional, paragraph):
        depth = max(depth + (kind in _ISOLATES) - (kind == "PDI"), 0)
        if not depth and kind in ("L", "R", "AL"):
            return int(kind != "L")
    return 0


def levels_of(line: str, base: int) -> list[int]:
    """The embedding level of each character."""
    kinds = list(map(unicodedata.bidirectional, line))
    if (_UPWARD if base % 2 else _RIGHT_TO_LEFT).isdisjoint(kinds) or base > _MOST_OPEN:
        return [base] * len(line)
    # The library predates isolates. To what is around it, one is a neutral character.
    outer, inner, depth = list[int](), dict[int, list[int]](), 0
    for at, kind in enumerate(kinds):
        depth = max(depth - (kind == "PDI"), 0)
        if depth:
            inner.setdefault(outer[-1], []).append(at)
        else:
            outer.append(at)
        depth += kind in _ISOLATES
    known = (_NEUTRAL if kinds[at] in ("", "PDI", *_ISOLATES) else line[at] for at in outer)
    levels = dict(zip(outer, _resolved("".join(known), base), strict=True))
    for opener, places in inner.items():
        text, level = line[places[0] : places[-1] + 1], levels[opener] + 1
        odd = base_level(text) if kinds[opener] == "FSI" else kinds[opener] == "RLI"
        levels.update(zip(places, levels_of(text, level + (level % 2 != odd)), strict=True))
    return [levels[at] for at in range(len(line))]


def in_visual_order(runs: list[tuple[int, _T]]) -> list[tuple[int, _T]]:
    """Runs, each with its level first, from left to right: the annex's rule L2."""
    for level in range(max((own for own, _ in runs), default=0), 0, -1):
        groups = groupby(runs, partial(_is_within, level))
        runs = [run for turned, group in groups for run in list(group)[:: -1 if turned else 1]]
    return runs


def _is_within(level: int, run: tuple[int, object]) -> bool:
    return run[0] >= level


def _resolved(line: str, base: int) -> list[int]:
    """The library's `get_display` takes these same steps, but gives back only a string."""
    from bidi import algorithm  # type: ignore[import-untyped]

    storage = algorithm.get_empty_storage() | {"base_level": base, "base_dir": "LR"[base % 2]}
    algorithm.get_embedding_levels(line, storage)
    records = storage["chars"].copy()
    algorithm.explicit_embed_and_overrides(storage, False)
    algorithm.resolve_weak_types(storage, False)
    _pair_brackets(storage["chars"])
    algorithm.resolve_neutral_types(storage, False)
    algorithm.resolve_implicit_levels(storage, False)
    # It drops joiners and the like, which go with the character before them.
    kept, levels = set(map(id, storage["chars"])), [base]
    for record in records:
        levels.append(record["level"] if id(record) in kept else levels[-1])
    return levels[1:]


def _pair_brackets(records: list[dict[str, Any]]) -> None:
    """The annex's rule N0, which the library predates: both brackets of a pair go one way."""
    from bidi.mirror import MIRRORED  # type: ignore[import-untyped]

    opened: list[tuple[str, int]] = []
    pairs = []
    for at, record in enumerate(records):
        char = record["ch"]
        if unicodedata.category(char) == "Ps" and len(opened) < _MOST_OPEN:
            opened.append((MIRRORED.get(char, ""), at))
        elif matches := [depth for depth, (closer, _) in enumerate(opened) if closer == char]:
            pairs.append((opened[matches[-1]][1], at))
            del opened[matches[-1] :]
    for start, end in sorted(pairs):
        own = "LR"[records[start]["level"] % 2]
        inside = {_SIDES.get(record["type"]) for record in records[start:end]} - {None}
        earlier = (_SIDES.get(records[at]["type"]) for at in range(start - 1, -1, -1))
        if inside:
            side = own if own in inside else next(filter(None, earlier), own)
            records[start]["type"] = records[end]["type"] = side
