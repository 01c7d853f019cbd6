"""Binary search among ids that are in order."""

from ecs_hyperview.kernel.common.native import Longs, cinline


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
