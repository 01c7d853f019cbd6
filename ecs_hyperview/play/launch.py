"""How the command line reaches a game that simply calls `Scene(...).run()`."""


def choose_seed(seed: int) -> int:
    """Returns the seed for a new scene that asks for `seed`."""
    return seed
