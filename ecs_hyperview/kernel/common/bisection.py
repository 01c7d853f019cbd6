"""Binary search among ids that are in order."""

from ecs_hyperview.kernel.common.native import Longs, cinline

NEAR_ROWS = 8
"""A search looks through so many rows from its guess before it bisects."""


@cinline
def bisect_left(ids: Longs, wanted: int, low: int, high: int) -> int:
    """Where an id is between these places, or where it would go."""
    while low < high:
        middle = (low + high) >> 1
        if ids[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@cinline
def lower_bound(ids: Longs, count: int, wanted: int, guess: int) -> int:
    """The first row whose id is not below this one. Quick if that lies just past `guess`."""
    if guess + 1 < count and ids[guess] < wanted <= ids[guess + 1]:
        return guess + 1
    low = 0
    high: int = guess
    if guess == 0 or ids[guess - 1] < wanted:
        low, high = guess, min(guess + NEAR_ROWS, count)
        while low < high:
            if ids[low] >= wanted:
                return low
            low += 1
        high = count
    return bisect_left(ids, wanted, low, high)
