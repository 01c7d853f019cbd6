"""How near is near enough."""

TOUCH = 4e-6
"""Pixels. Points this near to each other are at the same place."""
OVERLAP = 1e-6
"""Pixels. Shapes that reach less far into each other lie side by side."""
SINK = 5e-7
"""Pixels. A motion that ends less deep than this has not hit, so side by side is not a contact."""
LEAST_CLOSING = 1e-9
"""Pixels per step. Anything slower is rounding error."""
PARALLEL = 1e-9
"""Radians. Edges that differ by less are parallel."""
SAME_FACE = 0.9
"""Normals whose cosine is above this belong to one face."""
