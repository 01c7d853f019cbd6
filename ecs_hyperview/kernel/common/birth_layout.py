"""A row of a table of batches: the particles that were born in one step at one place."""

BIRTH_STEP, BIRTH_COUNT, BIRTH_FIRST, BIRTH_ENTITY, BIRTH_HUD, BIRTH_STAGGERED = range(6)
"""BIRTH_FIRST is the first particle's number.

With BIRTH_STAGGERED their births are scattered over the step, so that a stream shows no rings.
"""
BIRTH_X, BIRTH_Y, BIRTH_HEADING, BIRTH_Z, BIRTH_WIDTH = range(6, 11)
