import numpy as np
import pytest

from ecs_hyperview.geometry.broad import pairs_between


def boxes(seed, count):
    """Small boxes on whole numbers, so that many share an edge, and a few wild ones."""
    random = np.random.default_rng(seed)
    corner = random.integers(0, 400, (2, count)).astype(float)
    size = random.integers(0, 25, (2, count)).astype(float)
    corner[:, :3] *= [[1e7, -1e12, 1], [1, 1e20, -1e9]]
    size[:, 3:6] = [[1e9, 2, 900], [2, 1e9, 900]]
    return np.concatenate([corner, corner + size])


def every_pair(these, those):
    return [
        (i, j)
        for i, p in enumerate(these.T.tolist())
        for j, q in enumerate(those.T.tolist())
        if p[0] <= q[2] and q[0] <= p[2] and p[1] <= q[3] and q[1] <= p[3]
    ]


@pytest.mark.parametrize("counts", [(6, 500), (500, 6), (300, 400)])
@pytest.mark.parametrize("seed", range(3))
def test_pairs_between_finds_each_pair_once(seed, counts):
    these, those = boxes(seed, counts[0]), boxes(seed + 9, counts[1])
    a, b = pairs_between(these, those)
    assert sorted(zip(a.tolist(), b.tolist(), strict=True)) == every_pair(these, those)
