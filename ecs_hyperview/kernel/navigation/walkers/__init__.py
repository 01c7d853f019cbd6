"""Routes, steering and local avoidance for walkers."""
