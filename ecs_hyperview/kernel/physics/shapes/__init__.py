"""The narrow phase: exact tests of one pair of shapes, which know nothing of bodies."""
