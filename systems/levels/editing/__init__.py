"""Changing a tile, and matching the tiles around it."""
