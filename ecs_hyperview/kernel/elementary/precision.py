"""Sums and products without rounding error, as a head and a tail: Dekker's arithmetic."""

from ecs_hyperview.kernel.common.native import cinline


@cinline
def exact_sum(larger: float, smaller: float) -> tuple[float, float]:
    total = larger + smaller
    return total, (larger - total) + smaller


@cinline
def exact_product(a: float, b: float) -> tuple[float, float]:
    a_head, b_head = first_26_bits(a), first_26_bits(b)
    a_tail, b_tail = a - a_head, b - b_head
    product = a * b
    crossed = ((a_head * b_head - product) + a_head * b_tail) + a_tail * b_head
    return product, crossed + a_tail * b_tail


@cinline
def first_26_bits(value: float) -> float:
    """The square of the result is exact."""
    shifted = value * 134217729.0
    return shifted - (shifted - value)


@cinline
def first_17_bits(value: float) -> float:
    """The cube of the result is exact."""
    shifted = value * 68719476737.0
    return shifted - (shifted - value)
