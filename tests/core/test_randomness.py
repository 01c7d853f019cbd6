"""Each distribution of `world.random`, against numpy's."""

import math

import numpy as np
import pytest

import ecs_hyperview as hv

DRAWS = 4000


@pytest.mark.parametrize(
    ("name", "arguments", "peer"),
    [
        ("gauss", (3, 2), lambda g: g.normal(3, 2, DRAWS)),
        ("normalvariate", (3, 2), lambda g: g.normal(3, 2, DRAWS)),
        ("lognormvariate", (1, 0.5), lambda g: g.lognormal(1, 0.5, DRAWS)),
        ("expovariate", (4,), lambda g: g.exponential(1 / 4, DRAWS)),
        ("paretovariate", (3,), lambda g: 1 + g.pareto(3, DRAWS)),
        ("weibullvariate", (2, 1.5), lambda g: 2 * g.weibull(1.5, DRAWS)),
        ("gammavariate", (0.4, 2), lambda g: g.gamma(0.4, 2, DRAWS)),
        ("gammavariate", (1.2, 2), lambda g: g.gamma(1.2, 2, DRAWS)),
        ("betavariate", (2, 5), lambda g: g.beta(2, 5, DRAWS)),
        ("vonmisesvariate", (1, 2), lambda g: g.vonmises(1, 2, DRAWS) % math.tau),
        ("binomialvariate", (9, 0.3), lambda g: g.binomial(9, 0.3, DRAWS)),
        ("binomialvariate", (500, 0.3), lambda g: g.binomial(500, 0.3, DRAWS)),
    ],
)
def test_a_distribution_passes_the_kolmogorov_smirnov_test(name, arguments, peer):
    draw = getattr(hv.World(seed=1).random, name)
    ours = np.sort([draw(*arguments) for _ in range(DRAWS)])
    theirs = np.sort(peer(np.random.default_rng(1)))
    gaps = ours.searchsorted(theirs, "right") - theirs.searchsorted(theirs, "right")
    assert np.abs(gaps).max() / DRAWS < 1.95 * math.sqrt(2 / DRAWS)


def test_the_spare_normal_value_is_rewound():
    scene = hv.Scene()
    scene.random.gauss()
    before = scene.snapshot()
    drawn = [scene.random.gauss() for _ in range(3)]
    scene.restore(before)
    assert [scene.random.gauss() for _ in range(3)] == drawn
