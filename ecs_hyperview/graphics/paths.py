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
    It overwrites `edges`.
    """
    counts, filled = np.array(counts, np.int64), np.array(filled, np.bool_)
    scales = np.array(magnify, np.float64)
    if edges.shape[1:] != (8,):
        raise ValueError(f"path_quads takes edges of the shape (n, 8), not {edges.shape}")
    if not counts.shape == filled.shape == scales.shape == (len(counts),):
        raise ValueError("path_quads takes a count, a flag and a scale for each path")
    if ((counts < 1) | (counts > len(edges))).any() or counts.sum() > len(edges):
        raise ValueError(f"path_quads takes counts from 1 up that share out {len(edges)} edges")
    records, extras, table = cut_bands(edges, counts, filled, scales)
    quads = Quads.of(records, [Figures(Formula.PATH, table)], (), extras)
    return quads, quads.entity.copy()
