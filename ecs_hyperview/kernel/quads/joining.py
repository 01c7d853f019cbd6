"""Puts the records of several Quads end to end."""

from typing import Any

import numpy as np

from ecs_hyperview.kernel.common.native import doubles_of, longs_of
from ecs_hyperview.kernel.common.quad_layout import (
    IS_HUD,
    QUAD_EXTRA,
    QUAD_INDEX,
    QUAD_PAINT,
    QUAD_STYLE,
    QUAD_WORDS,
    QUAD_Z,
    copy_words,
    new_records,
    read_edges,
    reals_of,
    write_edges,
)
from ecs_hyperview.kernel.quads.poses import in_layers, layer_table


def join_quads(parts: Any, is_inset: bool, layers: Any) -> tuple[Any, Any, Any, Any]:
    """New records, with their pictures, styles and extras.

    For an inset it leaves out the HUD, and all that is in none of the `layers`.
    """
    total = 0
    for part in parts:
        total += len(part.records)
    records, ranges = new_records(total), layer_table(layers)
    real, word, layer = reals_of(records), longs_of(records), doubles_of(ranges)
    layer_count: int = len(ranges)
    pictures: list[Any] = []
    styles: list[Any] = []
    tables: list[Any] = []
    made = 0
    extra_count = 0
    for part in parts:
        source = part.records
        count: int = len(source)
        old_real, old_word = reals_of(source), longs_of(source)
        picture_count: int = len(pictures)
        style_count: int = len(styles)
        own_pictures: int = len(part.pictures)
        own_styles: int = len(part.styles)
        for at in range(0, count * QUAD_WORDS, QUAD_WORDS):
            # Once joined, a bad number would name what belongs to another part.
            index, style = old_word[at + QUAD_INDEX], old_word[at + QUAD_STYLE]
            if not 0 <= index < own_pictures:
                raise IndexError(f"a quad shows picture {index}, but there are {own_pictures}")
            if not -1 <= style < own_styles:
                raise IndexError(f"a quad has style {style}, but there are {own_styles}")
            if is_inset and (
                old_word[at + QUAD_PAINT] & IS_HUD
                or not in_layers(old_real[at + QUAD_Z], layer, layer_count)
            ):
                continue
            to = made * QUAD_WORDS
            write_edges(real, to, read_edges(old_real, at))
            copy_words(old_word, at, word, to)
            word[to + QUAD_INDEX] = index + picture_count
            if style >= 0:
                word[to + QUAD_STYLE] = style + style_count
            if word[to + QUAD_EXTRA] >= 0:
                word[to + QUAD_EXTRA] += extra_count
            made += 1
        pictures.extend(part.pictures)
        styles.extend(part.styles)
        if (table := part.extras) is not None:
            tables.append(table)
            extra_count += len(table)
    extras = np.concatenate(tables) if len(tables) > 1 else tables[0] if tables else None
    return records[:made], pictures, styles, extras
