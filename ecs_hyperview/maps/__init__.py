"""Levels from map files, and grids for finding paths."""
