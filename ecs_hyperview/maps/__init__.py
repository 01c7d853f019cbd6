"""Levels and grids.

A reader, such as `tiled`, `ldtk` or `building`, makes a `model.Plan`. `loader` puts that in a
world as a `LevelState`, which the `Levels` resource saves and to which a `Level` is a handle.
"""
