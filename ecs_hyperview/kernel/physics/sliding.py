"""Moving a run of items within a view. The build puts sliding.pxi in the place of this module."""

from ecs_hyperview.kernel.common.native import Bytes, Longs, cfunc


@cfunc
def slide_words(words: Longs, start: int, stop: int, distance: int) -> None:
    words[start + distance : stop + distance] = words[start:stop]


@cfunc
def slide_bytes(switches: Bytes, start: int, stop: int, distance: int) -> None:
    switches[start + distance : stop + distance] = switches[start:stop]
