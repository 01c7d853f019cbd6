"""Polygons and strokes as quads."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, longs
from ecs_hyperview.graphics.pictures import Figures, Formula
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.bands import cut_bands


def path_quads(edges: Floats, counts: Ints, filled: Mask, magnify: Floats) -> tuple[Quads, Ints]:
    """White quads for paths, and the path of each. It writes over `edges`.

    An edge is (8,): its ends, their radii, and their opacities. Each path has its number of edges,
    which is not 0, whether it is filled, and the target pixels to one of its units.
    """
    scales = np.array(magnify, np.float64)
    records, extras, table = cut_bands(edges, longs(counts), filled, scales)
    quads = Quads.of(records, [Figures(Formula.PATH, table)], (), extras)
    return quads, quads.entity.copy()
