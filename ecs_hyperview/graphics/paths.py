"""Polygons and strokes as quads."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, longs
from ecs_hyperview.graphics.pictures import Figures, Formula
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.bands import cut_bands, edges_in_pixels


def path_quads(edges: Floats, counts: Ints, filled: Mask, magnify: Floats) -> tuple[Quads, Ints]:
    """White quads for paths, and the path of each. It writes over `edges`.

    An edge is (8,): its ends, their radii, and their opacities. Each path has its number of edges,
    which is not 0, whether it is filled, and the target pixels to one of its units.
    """
    starts = longs(np.append(0, counts.cumsum()))
    corners, magnify = edges[starts[:-1], :2], magnify.astype(float)
    edges_in_pixels(edges, starts, magnify)
    bands, listed = cut_bands(edges, starts)
    paths = bands[:, 0].astype(np.int64)
    rect = bands[:, 1:5] / magnify[paths, None]
    figures = Figures(Formula.PATH, edges.take(listed, axis=0).reshape(-1, 4))
    across, down = rect[:, 2:] * (1, 0), rect[:, 2:] * (0, 1)
    quads = Quads.build([figures], 0, corners[paths] + rect[:, :2], across, down)
    lookup = 2 * bands[:, 5], bands[:, 6], filled[paths], np.zeros(len(paths))
    quads.extra = np.column_stack([bands[:, 1:5], *lookup])
    return quads, paths
