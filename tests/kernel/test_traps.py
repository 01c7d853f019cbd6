"""The build refuses code whose meaning C would change in silence. Nothing is compiled here."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
KERNEL = ROOT / "ecs_hyperview/kernel"
HEAD = """\
from ecs_hyperview.kernel.common.native import Doubles, Longs, doubles_of, sqrt
WIDTH, LAST, HALF = 2, -1, 0.5
class Tally:
    count: int
def work(items: Doubles, counts: Longs, rows: list, array, tally: Tally, n: int, x: float):
"""


@pytest.fixture
def join(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(ROOT)
    from buildtools.joining import join

    return lambda unit: join(unit, tmp_path / "joined", checked=False)


@pytest.fixture
def unit(tmp_path):
    shutil.copytree(KERNEL / "common", tmp_path / "common")
    (tmp_path / "trial").mkdir()
    return tmp_path / "trial"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("total = 0; total += 0.5", "total is of type int"),
        ("total = 0; total -= items[n] * 2", "total is of type int"),
        ("total = n; total = max(total, sqrt(x))", "total is of type int"),
        ("a, b = 0, 0.0; a *= HALF", "a is of type int"),
        ("n /= 2", "n is of type int"),
        ("tally.count += x", "tally.count is of type int"),
        ("counts[0] += x", r"counts\[0\] is of type int"),
        ("found = False; found += 1", "found is of type bool"),
        ("WIDTH = 3", "WIDTH is a constant"),
        ("return [WIDTH for WIDTH in rows]", "WIDTH is a constant"),
        ("def inner(WIDTH: int): return WIDTH", "WIDTH is a constant"),
        ("return items[-1]", "a negative index"),
        ("return rows[-n]", "a negative index"),
        ("array[0, LAST] = 1", "a negative index"),
        ("return items[WIDTH - 3]", "a negative index"),
        ("return x ** 3", r"`\*\*`"),
        ("return 1 << n", "a literal has 32 bits"),
    ],
)
def test_a_trap_is_named_with_its_file_and_line(join, unit, line, message):
    (unit / "work.py").write_text(f"{HEAD}    {line}\n")
    with pytest.raises(Exception, match=rf"work\.py:6: {message}"):
        join(unit)


def test_what_means_the_same_passes(join, unit):
    line = "total = 0.0; total += n / 2; n //= 2; return rows[n - 1], rows[:-1], n << 2, 2**40"
    (unit / "work.py").write_text(f"{HEAD}    {line}\n")
    assert join(unit).is_file()


@pytest.mark.parametrize("name", sorted(p.parent.name for p in KERNEL.glob("*/__init__.py")))
def test_the_kernel_has_no_trap(join, name):
    assert join(KERNEL / name).is_file()
