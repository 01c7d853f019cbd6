"""SplitMix64, which hashes states and gives particles their draws."""

from ecs_hyperview.kernel.common.native import Bits, cfunc

ALL_BITS = 2**64 - 1
GOLDEN_GAMMA = 0x9E3779B97F4A7C15
FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9
SECOND_MULTIPLIER = 0x94D049BB133111EB


@cfunc
def scramble(bits: Bits) -> Bits:
    """The finalizer. Unsigned numbers wrap in C, as the masks make them in Python."""
    bits = ((bits ^ (bits >> 30)) * FIRST_MULTIPLIER) & ALL_BITS
    bits = ((bits ^ (bits >> 27)) * SECOND_MULTIPLIER) & ALL_BITS
    return bits ^ (bits >> 31)
