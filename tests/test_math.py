"""hv.math against mpmath, against C's rules for special values, and against its own source."""

import cmath
import itertools
import math
import os
import random
import subprocess
import sys

import mpmath
import numpy as np
import pytest

from ecs_hyperview import math as ours

CASES = int(os.environ.get("MATH_CASES", 1500))
UNARY, BINARY = ("sin", "cos", "tan", "exp", "log"), ("atan2", "pow", "hypot")
SPECIAL = [0.0, 5e-324, 0.5, 1.0, 2.0, 3.0, 2.0**53, 1e300, sys.float_info.max, math.inf]
SPECIAL += [-value for value in SPECIAL] + [math.nan]


def arguments(name, count):
    """Seeded inputs: of a game's sizes, of every size, and where the function is hardest."""
    chance = random.Random(name)

    def any_size(most=1023):
        return math.ldexp(chance.uniform(-1, 1), chance.randint(-most - 40, most))

    def near(value):
        return value + math.ldexp(chance.uniform(-1, 1), -chance.randint(1, 52))

    def modest_power(x):
        return x, chance.uniform(-700, 700) / (ours.log(x) or 1)

    between = chance.uniform
    angles = [
        lambda: (between(-7, 7),),
        lambda: (between(-2e6, 2e6),),
        lambda: (any_size(),),
        lambda: (chance.randint(1, 1 << 20) * (math.pi / 2),),
    ]
    sides = [
        lambda: (between(-900, 900), between(-900, 900)),
        lambda: (any_size(), any_size()),
        lambda: (size := any_size(1020), size * between(-4, 4)),
    ]
    makers = {
        "exp": [lambda: (between(-2, 2),), lambda: (between(-745, 709.7),), lambda: (near(0),)],
        "log": [lambda: (between(0, 9),), lambda: (abs(any_size()) or 1.0,), lambda: (near(1),)],
        "pow": [
            lambda: (between(0, 900), between(-4, 4)),
            lambda: (between(-9, 0), float(chance.randint(-60, 60))),
            lambda: modest_power(between(0.5, 2)),
            lambda: modest_power(near(1)),
            lambda: modest_power(abs(any_size()) or 2.0),
        ],
    }.get(name, sides if name in BINARY else angles)
    return [make() for make in itertools.islice(itertools.cycle(makers), count)]


def ulps(name, given):
    with mpmath.workprec(150):
        true = getattr(mpmath, {"pow": "power"}.get(name, name))(*map(mpmath.mpf, given))
        return float(abs(getattr(ours, name)(*given) - true) / math.ulp(float(true)))


@pytest.mark.parametrize("name", UNARY + BINARY)
def test_a_result_is_within_two_ulp_of_the_true_value(name):
    cases = [given for given in arguments(name, CASES) if all(given)]
    worst = max(cases, key=lambda given: ulps(name, given))
    assert ulps(name, worst) < 2, worst


@pytest.mark.parametrize("angle", [math.ldexp(6381956970095103, 797), 1e22, 45.553093477052, 1.6e6])
def test_angles_that_nearly_cancel_keep_their_precision(angle):
    assert max(ulps(name, (angle,)) for name in ("sin", "cos", "tan")) < 1


@pytest.mark.parametrize("name", UNARY + BINARY)
def test_zeros_infinities_and_nan_give_what_c_gives(name):
    peer = getattr(np, {"pow": "float_power", "atan2": "arctan2"}.get(name, name))
    for given in itertools.product(SPECIAL, repeat=1 if name in UNARY else 2):
        with np.errstate(all="ignore"):
            expected = float(peer(*given))
        found = getattr(ours, name)(*given)
        if expected and math.isfinite(expected):
            assert abs(found - expected) <= 2 * math.ulp(expected), given
        else:
            assert repr(found) == repr(expected), given


def test_a_result_that_a_float_can_hold_is_exact():
    for base, exponent in itertools.product(range(-40, 41), range(10)):
        assert ours.pow(base, exponent) == base**exponent
    assert [ours.pow(2, n) for n in range(-1074, 1024)] == [2.0**n for n in range(-1074, 1024)]
    assert [ours.pow(81, 0.25), ours.pow(16, 1.5), ours.hypot(-5, 12)] == [3, 64, 13]
    assert [ours.exp(0), ours.log(1), ours.cos(0), ours.sin(math.pi / 2)] == [1, 0, 1, 1]
    ways = [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0)]
    assert [ours.atan2(y, x) for x, y in ways] == [n * math.pi / 4 for n in range(5)]


@pytest.mark.parametrize("name", UNARY + BINARY)
def test_an_array_gives_the_bits_that_its_numbers_do(name):
    function, cases = getattr(ours, name), arguments(name, 60)
    columns = np.array(cases).T
    assert function(*columns).tolist() == [function(*given) for given in cases]


def test_arrays_of_any_layout_and_type_broadcast_as_in_numpy():
    grid = np.arange(1, 13).reshape(3, 4)
    frozen = np.broadcast_to(2.5, (3, 4))
    for a, b in [(grid, 2), (2, grid.T), (grid[:, :1], grid[0]), (frozen, grid), (grid[:0], 1)]:
        np.testing.assert_allclose(ours.atan2(a, b), np.arctan2(a, b), 1e-15, strict=True)
    assert ours.sin([1, 2]).tolist() == [ours.sin(1), ours.sin(2)]
    assert ours.sin(np.ones(1, np.float32)).tolist() == [ours.sin(1)]
    assert {type(ours.sin(x)) for x in (1, np.float32(1), np.int64(1), np.float64(1))} == {float}


@pytest.mark.parametrize("value", ["1", None, 1j, np.array([1j])])
def test_what_is_no_real_number_is_refused(value):
    with pytest.raises(TypeError):
        ours.sin(value)


def test_complex_numbers_serve_as_vectors():
    points = np.array([[3 + 4j, -1 + 0j], [0.1 - 7j, 0j]]).T
    for function, peer in [(ours.length, abs), (ours.phase, cmath.phase)]:
        assert function(points).tolist() == [[function(z) for z in row] for row in points.tolist()]
        assert function(points) == pytest.approx(np.vectorize(peer)(points), rel=1e-15)
    assert ours.rect(2, 0.3) == pytest.approx(cmath.rect(2, 0.3), rel=1e-15)
    assert ours.rect(ours.length(points), ours.phase(points)) == pytest.approx(points)
    assert ours.multiply(points, 2 - 1j) == pytest.approx(points * (2 - 1j))
    # A fused multiply-add would leave a product's rounding error here.
    assert not ours.multiply(points, points.conj()).imag.any()


def results():
    return [getattr(ours, n)(*np.array(arguments(n, 400)).T).tolist() for n in UNARY + BINARY]


def test_the_uncompiled_kernel_gives_the_same_bits():
    command = [sys.executable, __file__]
    environment = os.environ | {"HYPERVIEW_KERNEL": "uncompiled"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == repr(results())


if __name__ == "__main__":
    print(results())
