"""Polygons and strokes as quads."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask
from ecs_hyperview.graphics.pictures import Figures, Formula
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.bands import cut_bands


def path_quads(edges: Floats, counts: Ints, filled: Mask, magnify: Floats) -> tuple[Quads, Ints]:
    """White quads for paths, and the path of each. It writes over `edges`.

    An edge is (8,): its ends, their radii, and their opacities. Each path has its number of edges,
    which is not 0, whether it is filled, and the target pixels to one of its units.
    """
    filled, scales = np.array(filled, np.bool_), np.array(magnify, np.float64)
    if not len(counts) == len(filled) == len(scales) or counts.sum() > len(edges):
        raise ValueError("path_quads takes a count, a flag and a scale for each path of the edges")
    records, extras, table = cut_bands(edges, np.array(counts, np.int64), filled, scales)
    quads = Quads.of(records, [Figures(Formula.PATH, table)], (), extras)
    return quads, quads.entity.copy()
