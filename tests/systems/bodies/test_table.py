import numpy as np
import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.bodies import BodyCache


def aabbs(random, count):
    """On whole numbers, so that many share an edge, and a few are wild."""
    corner = random.integers(0, 400, (count, 2)).astype(float)
    size = random.integers(1, 25, (count, 2)).astype(float)
    corner[:2] *= [[1e7, 1], [1, -1e9]]
    size[3:6] = [[1e9, 2], [2, 1e9], [900, 900]]
    return np.hstack([corner, corner + size])


@pytest.mark.parametrize("counts", [(6, 500), (500, 6), (300, 400)])
def test_overlapping_finds_each_pair_of_aabbs_once(counts):
    random, scene = np.random.default_rng(1), hv.Scene()
    these, those = aabbs(random, counts[0]), aabbs(random, counts[1])
    for left, top, *_ in those.tolist():
        scene.spawn(hv.Gob(hv.box(1, 1), left + 0.5, top + 0.5), hv.Physics())
    rows = scene.resource(BodyCache).current()
    a, b = rows.overlapping(these, np.arange(len(rows)), those)
    assert sorted(zip(a.tolist(), b.tolist(), strict=True)) == [
        (i, j)
        for i, p in enumerate(these.tolist())
        for j, q in enumerate(those.tolist())
        if p[0] <= q[2] and q[0] <= p[2] and p[1] <= q[3] and q[1] <= p[3]
    ]
