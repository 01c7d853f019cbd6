"""Polygons and strokes as quads."""

import numpy as np

from ecs_hyperview.geometry.arrays import Floats, Ints, Mask, owners_of
from ecs_hyperview.graphics.pictures import Figures, Formula
from ecs_hyperview.graphics.quads import Quads
from ecs_hyperview.kernel.quads.bands import cut_bands

FARTHEST_PIXELS = 1e15
"""No point is further than this from its path's first, so that its square fits a 32-bit float."""


def path_quads(edges: Floats, counts: Ints, filled: Mask, magnify: Floats) -> tuple[Quads, Ints]:
    """White quads for paths, and the path of each.

    An edge is (8,): its ends, their radii, and their opacities. Each path has its number of edges,
    which is not 0, whether it is filled, and the target pixels to one of its units.
    """
    starts = np.append(0, counts.cumsum())
    owners, corners = owners_of(counts), edges[starts[:-1], :2]
    local = edges.copy()
    local[:, :4] -= np.tile(corners, 2)[owners]
    local[:, :6] = (local[:, :6] * magnify[owners, None]).clip(-FARTHEST_PIXELS, FARTHEST_PIXELS)
    bands, listed = cut_bands(local, starts)
    paths = bands[:, 0].astype(np.int64)
    rect = bands[:, 1:5] / magnify[paths, None]
    figures = Figures(Formula.PATH, local[listed].reshape(-1, 4))
    across, down = rect[:, 2:] * (1, 0), rect[:, 2:] * (0, 1)
    quads = Quads.build([figures], 0, corners[paths] + rect[:, :2], across, down)
    lookup = 2 * bands[:, 5], bands[:, 6], filled[paths], np.zeros(len(paths))
    quads.extra = np.column_stack([bands[:, 1:5], *lookup])
    return quads, paths
